import * as z from "zod";
import { EVENT_TYPES, type RunEvent } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import type { Delivery } from "../stream/delivery.js";
import type { TimedEvent } from "../stream/timing.js";
import { Duration, milliseconds } from "../text/duration.js";
import type { NewId } from "../text/ids.js";

/** An `awkward` fault is legal and changes nothing that a user sees. `tolerated` and `illegal` ones break the protocol. */
export type FaultGroup = "pace" | "ending" | "answer" | "http" | "awkward" | "tolerated" | "illegal";

/** What a fault can see, besides the events. */
export interface FaultContext {
  turn: Turn;
  newId: NewId;
  /** The events of a sample step that sends a type, for a run that lacks it. */
  sampleEvents(type: string): RunEvent[];
  /** Counts this route and prompt's requests from 1, and starts over after `period`. */
  attempt(period: number): number;
  /** Adds a warning to the run. */
  warn(message: string): void;
}

/** What may follow `=`. */
export interface FaultValue<V> {
  /** Its name in help. */
  label: string;
  /** Completes "must be …". */
  expected: string;
  example: string;
  /** Gets undefined when there is no `=`. */
  schema: z.ZodType<V, string | undefined>;
}

export interface FaultKind<V = unknown> {
  name: string;
  group: FaultGroup;
  description: string;
  /** What a good UI does when it meets this fault. */
  goodUi: string;
  value?: FaultValue<V>;
  /** Two faults that claim the same thing contradict each other. */
  claims?: string[];
  /** A type of event that the run must have. Added before any fault rewrites. */
  needs?(value: V): string | undefined;
  /** Returns an event as the fault leaves it. Unlike `rewrite`, this holds no live stream back. */
  change?(event: RunEvent, context: FaultContext): RunEvent;
  /** Returns the whole run as the fault leaves it. */
  rewrite?(run: TimedEvent[], value: V, context: FaultContext): TimedEvent[];
  /** Returns its changes to how the run is sent. */
  deliver?(value: V, delivery: Readonly<Delivery>, context: Pick<FaultContext, "attempt">): Partial<Delivery>;
}

/** A count of events, an event type, a step, or undefined for half-way. */
export type At = number | string | { step: string } | undefined;

/** A word that begins as an event type does is a mistyped one, and no step's name. */
const LIKE_A_TYPE = /^(TEXT|TOOL|RUN|STEP|STATE|MESSAGES|ACTIVITY|REASONING|SUBAGENT)_/;

export const AT: FaultValue<At> = {
  label: "AT",
  expected: "a count of events, a step's name, or an event type such as TOOL_CALL_ARGS",
  example: "12",
  schema: z
    .string()
    .regex(/^(\d+$|\p{L})/u)
    .transform((text): At => {
      if (/^\d+$/.test(text)) return Number(text);
      const type = text.toUpperCase();
      return EVENT_TYPES.includes(type) || LIKE_A_TYPE.test(type) ? type : { step: text };
    })
    .refine((at) => typeof at !== "string" || EVENT_TYPES.includes(at))
    .optional(),
};

export const DURATION: FaultValue<number> = {
  label: "5s",
  expected: "a duration such as 300ms, 5s or 2m, of at most 24h",
  example: "5s",
  schema: z
    .string()
    .default("5s")
    .refine((text) => Duration.safeParse(text).success)
    .transform(milliseconds),
};

export function wholeNumber(least: number, most: number, usual: number, noun: string): FaultValue<number> {
  const schema = z
    .string()
    .regex(/^\d+$/)
    .default(String(usual))
    .transform(Number)
    .pipe(z.number().min(least).max(most));
  return { label: String(usual), expected: `${noun} from ${least} to ${most}`, example: String(usual), schema };
}
