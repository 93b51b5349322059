import type * as z from "zod";
import type { PatchedValue } from "../protocol/patches.js";
import type { Transcript } from "../protocol/transcript.js";
import type { RunServices } from "../responders/responder.js";
import type { Ending, Turn } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import type { NewId } from "../text/ids.js";
import type { Condition } from "./conditions.js";
import type { Filler } from "./placeholders.js";
import type { Step } from "./types.js";
import type { Values } from "./values.js";

/** Ends a step at its first `awaited` in the check at load, which does no work. The next step then plays. */
export class WorkSkipped extends Error {}

/** Lets a step wait: `const value = yield* awaited(work)`. Async generators would be many times slower. */
export function* awaited<T>(work: () => Promise<T>): Generator<StepOutput, T> {
  const settled: PromiseSettledResult<T>[] = [];
  yield async () => {
    settled.push(...(await Promise.allSettled([work()])));
  };
  const [outcome] = settled;
  if (!outcome) throw new WorkSkipped();
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** What the steps of one run share. */
export interface StepContext {
  readonly turn: Turn;
  readonly newId: NewId;
  readonly seed?: number;
  readonly values: Values;
  readonly fill: Filler;
  /** Absent in the check at load, which must call nothing. */
  readonly services?: RunServices;
  /** Present when a step of the scenario needs it. */
  readonly transcript?: Transcript;
  /** This run's latest activity of each type. */
  readonly activities: Map<string, { messageId: string; owner: string | undefined }>;
  /** While a run continues: the steps still to be entered on the way to the one that waited. */
  readonly stepPath: Step[];
  /** The subagents whose steps are playing, outermost first. */
  readonly subagents: string[];
  /** The message that the next tool call belongs to. */
  messageId?: string;
  /** The state, once a step has patched it. */
  patchedState?: PatchedValue;
  /** Set by a step that stops the run. */
  ending?: Ending;
  play(steps: Step[]): Iterable<StepOutput>;
  /** A fresh id that ends in the step's resume id, which tells a later request where to continue. It can carry a `note`. */
  resumableId(prefix: string, step: Step, note?: string): string;
  isAnswerable(step: Step): boolean;
  /** Adds a warning to the run, once. */
  warn(message: string): void;
  deltas(text: string): Iterable<string>;
  holds(condition: Condition): boolean;
}

export interface StepKind<S extends Step = Step> {
  /** The field that marks a step as this kind. */
  name: string;
  description: string;
  schema: z.ZodType;
  /** It sends legal events in any order and nesting, so the check at load need not play it. */
  isAlwaysLegal?: true;
  /** The run that it ends is answered by the user's next message or click. */
  waitsForUser?: true;
  /** For a step that a later request may answer: what goes into its resume id, besides its place. */
  resumeLabel?(step: S, isFollowed: boolean): string | undefined;
  play(step: S, context: StepContext): Iterable<StepOutput>;
  /** Plays first in the run that answers it. */
  resume?(step: S, context: StepContext): Iterable<StepOutput>;
}
