import { randomInt } from "node:crypto";

/** Words that no page has by itself. They differ in each visit, because a page may show earlier conversations. */
export interface Markers {
  question: string;
  first: string;
  middle: string;
  last: string;
  nextQuestion: string;
  nextAnswer: string;
}

export function newMarkers(): Markers {
  const number = randomInt(1000, 10_000);
  return {
    question: `Quaero${number}`,
    first: `Primum${number}`,
    middle: `Medium${number}`,
    last: `Ultimum${number}`,
    nextQuestion: `Iterum${number}`,
    nextAnswer: `Respondeo${number}`,
  };
}

/** It is in no living language, so that it cannot be taken for a UI's own words. */
const FILLER = "lorem ipsum dolor amet consectetur adipiscing tempor incididunt labore magna aliqua veniam nostrud";
const NOT_ASCII = "cælum naïvé ≈ λόγος 🙂";

export function questionOf(marker: string): string {
  return `${marker} lorem ipsum`;
}

/** It has two paragraphs, because some UIs show a paragraph only when it is whole. */
export function shortAnswer({ first, last }: Markers): string {
  return `${first} ${FILLER}.\n\n${NOT_ASCII} ${FILLER} ${FILLER} ${last}.`;
}

export function paragraphs(count: number): string {
  return Array.from({ length: count }, (_, index) => `§${index + 1} ${FILLER} ${FILLER} ${FILLER}.`).join("\n\n");
}

/** Deltas of so many words each. A fault strikes after half of the deltas, so their number has to be known. */
export function deltasOf(text: string, words: number): string[] {
  return text.match(new RegExp(`(?:\\s*\\S+){1,${words}}`, "g")) ?? [];
}

/** Whether a word, or a piece of one, could have come from the audit's own questions and answers. */
export function isOwnWord(word: string): boolean {
  return OWN_WORDS.includes(word.replace(/(?<=\D)\d+$/, ""));
}

const OWN_WORDS = `${FILLER} ${NOT_ASCII} . ${Object.values(newMarkers()).join(" ").replace(/\d/g, "")}`;
