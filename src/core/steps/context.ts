import type * as z from "zod";
import type { Values } from "../data/templates.js";
import type { McpCall } from "../engine/run.js";
import type { RunEvent } from "../protocol/events.js";
import type { Transcript } from "../protocol/transcript.js";
import type { Services } from "../responders/services.js";
import type { Ending, Turn } from "../routes/turn.js";
import type { NewId } from "../text/ids.js";
import type { Step } from "./types.js";

/** What steps produce: an event, a silence in milliseconds, or work to await once the events before it are out. */
export type StepOutput = RunEvent | number | (() => Promise<void>);

/** `await` for steps, which are plain generators because those are many times quicker than async ones. */
export function* awaited<T>(work: () => Promise<T>): Generator<StepOutput, T> {
  let outcome!: PromiseSettledResult<T>;
  yield async () => {
    [outcome] = await Promise.allSettled([work()]);
  };
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** What a real run can reach. */
export interface RunServices extends Services {
  /** Where this mock's own pages are, if it has any and the run may depend on that. */
  origin: string | undefined;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
  /** Adds a call to the run's entry in the journal. */
  noteCall(call: McpCall): void;
}

/** What the steps of one run share. */
export interface StepContext {
  readonly turn: Turn;
  readonly newId: NewId;
  readonly values: Values;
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
  /** Set by a step that stops the run. */
  ending?: Ending;
  play(steps: Step[]): Iterable<StepOutput>;
  /** A fresh id that also says where a later request should continue. */
  bookmark(prefix: string, step: Step): string;
  deltas(text: string): Iterable<string>;
  holds(condition: Record<string, unknown>): boolean;
}

export interface StepKind<S extends Step = Step> {
  /** The field that marks a step as this kind. */
  name: string;
  description: string;
  schema: z.ZodType;
  /** A later request may answer it, so its ids carry a bookmark. */
  answerable?: true;
  play(step: S, context: StepContext): Iterable<StepOutput>;
}
