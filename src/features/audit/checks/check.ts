import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import type { Healthy } from "../comparing/healthy.js";
import type { Markers } from "../driver/answers.js";
import type { Visit } from "../driver/visit.js";
import type { CheckText } from "../report/html.js";
import type { Verdict } from "../report/report.js";

/** Something to do to the UI in a fresh tab. Checks that judge the same trial share its visit. */
export interface Trial<Seen> {
  name: string;
  /** What to type into the chat to see it by hand. */
  byHand: string;
  answer(markers: Markers): ScenarioDefinition;
  play(visit: Visit, healthy: Healthy): Promise<Seen>;
  /** Whether it takes a figure that other tabs would spoil. */
  runsAlone?: true;
}

export interface Outcome {
  verdict: Verdict;
  message: string;
  /** In place of the trial's own screenshot, and of the healthy run's. */
  screenshot?: Buffer | undefined;
  before?: Buffer | undefined;
  /** Words that were taken for a tip or an id. If a second try has them too, they may be a sign after all. */
  passedOver?: string[];
}

/** A trial and the rule that judges it. The function keeps the type of what was seen between the two. */
export type Case = <Result>(run: <Seen>(trial: Trial<Seen>, judge: (seen: Seen) => Outcome) => Result) => Result;

export interface Check extends CheckText {
  failsWhen: string;
  cases(healthy: Healthy): Case[];
}

export function casesOf<Seen>(trials: Trial<Seen>[], judge: (seen: Seen) => Outcome): Case[] {
  return trials.map((trial) => (run) => run(trial, judge));
}

export const pass = (message: string): Outcome => ({ verdict: "pass", message });
export const fail = (message: string): Outcome => ({ verdict: "fail", message });
export const review = (message: string): Outcome => ({ verdict: "review", message });
export const skipped = (message: string): Outcome => ({ verdict: "skipped", message });

/** For a trial that reaches its verdict by itself. */
export const asSeen = (outcome: Outcome): Outcome => outcome;
