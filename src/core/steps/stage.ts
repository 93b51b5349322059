import type * as z from "zod";
import type { RunEvent } from "../protocol/events.js";
import type { Transcript } from "../protocol/transcript.js";
import type { NewId } from "../random.js";
import type { Ending, Turn } from "../routes/turn.js";
import type { Values } from "../scenario/placeholders.js";
import type { Step } from "./types.js";

/** What steps produce: an event, or a silence in milliseconds. */
export type Beat = RunEvent | number;

/** What the steps of one run share. */
export interface Stage {
  readonly turn: Turn;
  readonly newId: NewId;
  readonly values: Values;
  /** Present when a step of the scenario needs it. */
  readonly transcript?: Transcript;
  /** This run's latest activity of each type. */
  readonly activities: Map<string, { messageId: string; owner: string | undefined }>;
  /** While a run continues: the steps still to be entered on the way to the one that waited. */
  readonly trail: Step[];
  /** The subagent whose steps are playing. */
  owner?: string;
  /** The message that the next tool call belongs to. */
  messageId?: string;
  /** Set by a step that stops the run. */
  ending?: Ending;
  play(steps: Step[]): Iterable<Beat>;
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
  play(step: S, stage: Stage): Iterable<Beat>;
}
