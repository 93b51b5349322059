import { UNSPACED } from "./keywords.js";

const LONGEST_WORD = 24;
/** About the length of a word in a script without spaces, in UTF-16 units. */
const UNSPACED_WORD = 2;
const WINDOW = 128;

let segmenter: Intl.Segmenter | undefined;

/** The characters of a text as a reader counts them: a flag, or a letter with its accents, is one. */
export function* characters(text: string): Generator<string> {
  segmenter ??= new Intl.Segmenter();
  // The text is segmented a window at a time, because Node 20 copies the whole input for every segment.
  for (let start = 0, size = WINDOW; start < text.length; ) {
    const found = Array.from(segmenter.segment(text.slice(start, start + size)), ({ segment }) => segment);
    // The window may end inside a character, or inside a surrogate pair that belongs to the one before.
    if (start + size < text.length) found.splice(-2);
    size = found.length > 0 ? WINDOW : size * 2;
    for (const character of found) start += character.length;
    yield* found;
  }
}

/** Word-sized pieces that join back to the text and never split a character. Each starts with its space, as an LLM's do. */
export function* words(text: string): Generator<string> {
  const pattern = /\s+\S*|\S+/g;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [word] = match;
    const unspaced = /[^\0-\u0dff]/.test(word) && UNSPACED.test(word);
    if (unspaced || word.length > LONGEST_WORD) yield* pieces(word, unspaced ? UNSPACED_WORD : LONGEST_WORD / 2);
    else yield word;
  }
}

/** Pieces of at least `size` units, but for the last. */
export function* pieces(text: string, size: number): Generator<string> {
  let piece = "";
  for (const character of /^[ -~]*$/.test(text) ? text : characters(text)) {
    piece += character;
    if (piece.length < size) continue;
    yield piece;
    piece = "";
  }
  if (piece) yield piece;
}
