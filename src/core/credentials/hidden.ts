/** What stands in place of a credential in a file, the log or the journal. */
export const HIDDEN = "[hidden]";

function fitsWord(kept: string, word: string): boolean {
  const pieces = kept.split(HIDDEN);
  if (pieces.length === 1) return kept === word;
  return word.startsWith(pieces[0] ?? "") && word.endsWith(pieces.at(-1) ?? "");
}

/** Whether a text is one that was kept, in which any word may stand for each hidden one. */
export function fitsKept(kept: string | undefined, text: string): boolean {
  if (kept === undefined || kept === HIDDEN || !kept.includes(HIDDEN)) return kept === text;
  const keptWords = kept.split(" ");
  const words = text.split(" ", keptWords.length + 1);
  return words.length === keptWords.length && words.every((word, index) => fitsWord(keptWords[index] ?? "", word));
}
