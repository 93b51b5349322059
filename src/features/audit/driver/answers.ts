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

const MOODS = `agile bold brave brisk calm cosy daring eager gentle glad happy humble jolly keen
  lively lucky merry nimble proud shy sunny swift tidy witty`.split(/\s+/);
const COLOURS = `amber azure beige black blue bronze brown coral cream golden green grey indigo ivory
  jade lilac mauve navy olive pink plum purple silver teal`.split(/\s+/);
const ANIMALS: Record<keyof Markers, string[]> = {
  question: ["badger", "beaver", "bison", "camel"],
  first: ["falcon", "finch", "gecko", "heron"],
  middle: ["ibis", "koala", "lemur", "llama"],
  last: ["moose", "otter", "panda", "puffin"],
  nextQuestion: ["quail", "raven", "robin", "salmon"],
  nextAnswer: ["tiger", "walrus", "wombat", "zebra"],
};

export function newMarkers(): Markers {
  const word = (role: keyof Markers): string =>
    [MOODS, COLOURS, ANIMALS[role]].map((words) => words[randomInt(words.length)]).join("-");
  return {
    question: word("question"),
    first: word("first"),
    middle: word("middle"),
    last: word("last"),
    nextQuestion: word("nextQuestion"),
    nextAnswer: word("nextAnswer"),
  };
}

// The audit overlooks its own words on the page, so these texts avoid the words in which a UI reports a failure.

export function questionOf(marker: string): string {
  return `Show me the sample named ${marker}`;
}

export const opening = (marker: string): string => `${marker} is the first word of this sample from a mock backend.`;
export const closing = (marker: string): string => `A whole sample closes with the word ${marker}.`;
export const MORE = " and more";

/** It has two paragraphs, because some UIs show a paragraph only when it is whole. */
export function shortAnswer({ first, last }: Markers): string {
  const second =
    "Its second paragraph holds café, naïve, ≈, λόγος and 🙂, so the audit can watch how the page draws them.";
  return `${opening(first)} It has two paragraphs.\n\n${second} ${closing(last)}`;
}

/** They have no numbers, which could not be told from a page's own, such as an id or a status. */
export function paragraphs(count: number): string {
  const text = `of a long sample from a mock backend. It fills the page with plain words, so the audit can watch how the
    page draws a long text as it grows, and where a reader lands in it. It holds little more than its own size, and the
    paragraph after it holds the same words.`.replace(/\s+/g, " ");
  return Array.from({ length: count }, () => `This is a paragraph ${text}`).join("\n\n");
}

/** Deltas of so many words each. A fault strikes after half of the deltas, so their number has to be known. */
export function deltasOf(text: string, words: number): string[] {
  return text.match(new RegExp(`(?:\\s*\\S+){1,${words}}`, "g")) ?? [];
}

/** Deltas of which a fault lets exactly these through. */
export function firstHalf(deltas: string[]): string[] {
  return [...deltas, ...deltas.map(() => MORE)];
}

/** Whether a word, or a piece of one, could have come from the audit's own questions and answers. */
export function isOwnWord(word: string): boolean {
  return word.split("-").every((piece) => OWN_WORDS.includes(piece));
}

const OWN_WORDS = [
  questionOf(""),
  shortAnswer(newMarkers()),
  paragraphs(1),
  MORE,
  MOODS,
  COLOURS,
  Object.values(ANIMALS),
]
  .flat(2)
  .join(" ");
