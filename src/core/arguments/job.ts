import type { Pattern } from "./patterns.js";

export type Size = "usual" | "minimal" | "extreme";

/** What the making of one tool's arguments shares. */
export interface Job {
  root: unknown;
  random: () => number;
  size: Size;
  /** The steps that are left. Counting steps and not time keeps the result the same on every machine. */
  work: number;
  warnings: Set<string>;
  patterns: Map<string, Pattern | undefined>;
  /** A text is checked again with each object around it, so whether it matched is kept. */
  verdicts: Map<Pattern, Map<string, boolean>>;
}

/** Where in the arguments a value goes. */
export interface Place {
  path: (string | number)[];
  /** The targets of each `$ref` that was followed on the way here. */
  refs: unknown[];
  /** The position in every word list. Neighbours share it, so a city agrees with its country and latitude. */
  row: number;
  /** How many lists lie around it. */
  lists: number;
  /** The description of the list that it is an item of. */
  about: string;
}

const MOST_WORK = 200_000;

export function createJob(root: unknown, random: () => number, size: Size): Job {
  return { root, random, size, work: MOST_WORK, warnings: new Set(), patterns: new Map(), verdicts: new Map() };
}

/** Counts some work, and says whether there was room for it. */
export function spend(job: Job, steps = 1): boolean {
  job.work -= steps;
  return job.work > 0;
}

/** Half of the work is kept for what the schema requires. */
export const isRunningOut = (job: Job): boolean => job.work < MOST_WORK / 2;

/** The same items, beginning at another one. */
export function rotated<T>(items: T[], by: number): T[] {
  const start = by % items.length;
  return [...items.slice(start), ...items.slice(0, start)];
}
