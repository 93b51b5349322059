import { insideWord, normalized } from "./keywords.js";

/** A keyword such as `weather in {city}`. There is one more literal than slots, and the first and last may be absent. */
export interface SlotKeyword {
  written: string;
  names: string[];
  literals: (RegExp | undefined)[];
  /** Of its own words, by which it ranks. */
  length: number;
}

const SLOT = /(?<!\{)\{([\p{L}_][\p{L}\p{N}_-]*)\}(?!\})/u;
const SENTENCE_END = /\n|[?!]\s|[。？！]/;
const CLOSING = ".,;:!?…。、，；：！？؟";
const OPENERS: Record<string, string> = { ")": "(", "”": "“", '"': '"', "»": "«" };

function literalOf(text: string): RegExp | undefined {
  const source = normalized(text.trim())
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, "\\s+");
  return source ? new RegExp(source, "giu") : undefined;
}

/** Undefined unless the keyword has both a slot and words of its own. */
export function readSlots(written: string): SlotKeyword | undefined {
  const parts = written.split(SLOT);
  const words = parts.filter((_, index) => index % 2 === 0);
  if (parts.length === 1 || words.join("").trim() === "") return undefined;
  const names = parts.filter((_, index) => index % 2 === 1);
  return { written, names, literals: words.map(literalOf), length: words.join("").length };
}

function findWords(literal: RegExp, text: string, from: number): [start: number, end: number] | undefined {
  literal.lastIndex = from;
  for (let found = literal.exec(text); found; found = literal.exec(text)) {
    if (!insideWord(text, found.index) && !insideWord(text, literal.lastIndex)) return [found.index, literal.lastIndex];
  }
  return undefined;
}

function withoutClosing(text: string): string {
  let end = text.length;
  for (; end > 0; end--) {
    const char = text.charAt(end - 1);
    const opener = OPENERS[char];
    const lacksOpener = opener !== undefined && text.length - end < 8 && !text.slice(0, end - 1).includes(opener);
    if (!CLOSING.includes(char) && !/\s/.test(char) && !lacksOpener) break;
  }
  return text.slice(0, end).trim();
}

/**
 * What each slot holds, or undefined if the keyword does not occur. The prompt must be normalized. Each literal is
 * taken where it first occurs, so nothing backtracks.
 */
export function captureSlots({ names, literals }: SlotKeyword, prompt: string): Record<string, string> | undefined {
  const [first] = literals;
  let from = first ? findWords(first, prompt, 0)?.[1] : 0;
  const captured: [string, string][] = [];
  for (const [index, name] of names.entries()) {
    if (from === undefined) return undefined;
    const rest = prompt.slice(from).trimStart();
    const next = literals[index + 1];
    // Of two slots side by side, the first takes one word.
    const ending = next ? undefined : index < names.length - 1 ? /\s/ : SENTENCE_END;
    const stop = ending && (ending.exec(rest)?.index ?? rest.length);
    const found = next ? findWords(next, rest, 1) : [stop, stop];
    if (!found) return undefined;
    const text = rest.slice(0, found[0]);
    const value = withoutClosing(index === 0 && !first ? (text.split(SENTENCE_END).at(-1) ?? "") : text);
    if (value === "") return undefined;
    captured.push([name, value]);
    from = prompt.length - rest.length + (found[1] ?? 0);
  }
  return Object.fromEntries(captured);
}
