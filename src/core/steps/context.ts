import type { JsonPatch } from "@ag-ui/core";
import type * as z from "zod";
import type { Transcript } from "../protocol/transcript.js";
import type { RunServices } from "../responders/responder.js";
import type { Ending, Turn } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import type { NewId } from "../text/ids.js";
import type { Condition } from "./conditions.js";
import type { Filler } from "./placeholders.js";
import type { Step } from "./types.js";
import type { Values } from "./values.js";

/** Lets a step wait: `const value = yield* awaited(work)`. Async generators would be many times slower. */
export function* awaited<T>(work: () => Promise<T>): Generator<StepOutput, T> {
  let outcome!: PromiseSettledResult<T>;
  yield async () => {
    [outcome] = await Promise.allSettled([work()]);
  };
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
  /** The subagent whose steps are playing. */
  owner?: string;
  /** The message that the next tool call belongs to. */
  messageId?: string;
  /** The patches made in place since the state was last replaced, and the state before them. */
  patches?: { base: unknown; applied: JsonPatch[] };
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
  /** A later request may answer it, so it gets a resume id. */
  answerable?: true;
  play(step: S, context: StepContext): Iterable<StepOutput>;
  /** Plays first in the run that answers it. */
  resume?(step: S, context: StepContext): Iterable<StepOutput>;
}
