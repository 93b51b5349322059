import type { Run } from "../../../core/engine/run.js";
import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import type { Healthy } from "../comparing/healthy.js";
import type { Markers } from "../driver/answers.js";
import type { Visit } from "../driver/visit.js";
import type { Spot } from "../page/reading.js";
import type { CheckText, Shot, Verdict } from "../report/report.js";

/** Something to do to the UI in a fresh tab. Checks that judge trials of one name share a visit. */
export interface Trial<Seen> {
  name: string;
  /** What to type into the chat to see it by hand. */
  byHand: string;
  /** What to do after typing that. */
  andThen?: string;
  /** In place of the check's own. */
  cure?: string;
  answer(markers: Markers): ScenarioDefinition;
  play(visit: Visit, healthy: Healthy): Promise<Seen>;
  /** Whether it takes a figure that other tabs would spoil. */
  runsAlone?: true;
}

export interface Outcome {
  verdict: Verdict;
  message: string;
  /** In place of the trial's own screenshot, and of the healthy run's. */
  screenshot?: Shot | undefined;
  before?: Shot | undefined;
  /** The element at fault. */
  spot?: Spot | undefined;
  /** What was sent, where that is what is wrong. */
  details?: string;
  /** In place of the trial's and the check's. */
  cure?: string;
  /** Words that were taken for a tip or an id. If a second try has them too, they may be a sign after all. */
  passedOver?: string[];
  /** Whether the case does not arise in this UI, and so says nothing beside cases that do. */
  isMoot?: true;
}

/** `runs` are all that the page started in the visit. */
export type Judge<Seen> = (seen: Seen, runs: Run[]) => Outcome;

/** A trial and the rule that judges it. The function keeps the type of what was seen between the two. */
export type Case = <Result>(run: <Seen>(trial: Trial<Seen>, judge: Judge<Seen>) => Result) => Result;

export interface Check extends CheckText {
  failsWhen: string;
  /** Whether a page that freezes fails it. Other checks that share the trial are then left for review. */
  failsOnFreeze?: true;
  /** Whether it is only for a page that calls the answer route. */
  isForWidgets?: true;
  cases(healthy: Healthy): Case[];
}

export function casesOf<Seen>(trials: Trial<Seen>[], judge: Judge<Seen>): Case[] {
  return trials.map((trial) => (run) => run(trial, judge));
}

export const pass = (message: string): Outcome => ({ verdict: "pass", message });
export const fail = (message: string, spot?: Spot): Outcome => ({ verdict: "fail", message, spot });
export const review = (message: string, spot?: Spot): Outcome => ({ verdict: "review", message, spot });
export const skipped = (message: string): Outcome => ({ verdict: "skipped", message });
export const moot = (message: string): Outcome => ({ ...skipped(message), isMoot: true });

/** For a trial that reaches its verdict by itself. */
export const asSeen = (outcome: Outcome): Outcome => outcome;
