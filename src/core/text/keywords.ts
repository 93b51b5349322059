/** Scripts that put no space between words. Korean has spaces, but glues its particles to the word before. */
export const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

export function normalized(text: string): string {
  // Normalizing an endless run of marks takes quadratic time.
  return text.replace(/(\p{M}{30})\p{M}+/gu, "$1").normalize("NFC");
}

/** The form in which names, keywords and prompts are compared. Going through upper case makes ß equal to ss. */
export function fold(text: string): string {
  // A prompt can hold thousands of tags, which are nearly all plain words.
  if (/^[!-~]*$/.test(text)) return text.toLowerCase();
  return normalized(text)
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .trim();
}

function isWordCharacter(char: string | undefined): boolean {
  if (char === undefined) return false;
  if (char < "\x80") return /\w/.test(char);
  // A variation selector is a mark, but belongs to the emoji before it.
  return /[\p{L}\p{N}\p{M}]/u.test(char) && !UNSPACED.test(char) && char !== "\uFE0F";
}

/** Whether a place in a text lies inside a word. */
export function insideWord(text: string, index: number): boolean {
  const before = [...text.slice(Math.max(0, index - 2), index)].at(-1);
  const [after] = text.slice(index, index + 2);
  return isWordCharacter(before) && isWordCharacter(after);
}

/** Whether a keyword occurs as whole words. Both must be folded. */
export function hasKeyword(prompt: string, keyword: string): boolean {
  for (let at = prompt.indexOf(keyword); at !== -1; at = prompt.indexOf(keyword, at + 1)) {
    if (!insideWord(prompt, at) && !insideWord(prompt, at + keyword.length)) return true;
  }
  return false;
}
