import type { RunEvent } from "../protocol/events.js";
import type { HttpReply } from "../routes/http.js";

/** An event, and the time that passes before it. */
export interface TimedEvent {
  event: RunEvent;
  /** Milliseconds at speed 1. */
  gap: number;
  /** Milliseconds at any speed. */
  silence: number;
  /** Sent instead of the event's JSON. A string is a broken frame. */
  data?: string | Original;
  /** The `event:` and `id:` lines that a backend sent above it. */
  fields?: string;
  /** Holds the run here. The event is not sent. */
  pause?: true;
}

/** An event as a backend wrote it, which parsing and writing it again would change. */
export interface Original {
  /** Once a fault has put another event in its place, that one is written as usual. */
  event: RunEvent;
  json(timestamp: number): string;
}

/** What a backend sends besides its events. */
export interface Aside {
  /** For the reply's head, with lower-case names. */
  headers?: Record<string, string | string[]>;
  /** A line that belongs to no event, such as a keep-alive comment. */
  line?: string;
}

/** A batch that has an aside has no events, so faults neither count nor change it. */
export type Batch = TimedEvent[] & { aside?: Aside };

export function asideBatch(aside: Aside): Batch {
  return Object.assign([], { aside });
}

/**
 * A run's events, in batches, because an `await` for each would cost more than the rest of the run. An empty batch says
 * that the next may be long in coming. To stop short, a stream throws ReplyInstead or ConnectionLost.
 */
export type EventStream = AsyncIterable<Batch>;

/** Thrown before the first event, to send this reply in place of a stream. */
export class ReplyInstead extends Error {
  readonly reply: HttpReply;

  constructor(reply: HttpReply) {
    super(`HTTP ${reply.status}`);
    this.reply = reply;
  }
}

/** Thrown to break the client's connection after the events so far. */
export class ConnectionLost extends Error {}

/** What steps produce: an event, a silence in milliseconds, or work to await once the events before it are out. */
export type StepOutput = RunEvent | number | (() => Promise<void>);

/** A paced run's batches are small, because each open stream holds one in memory while it waits. */
const BATCH = { paced: 4, unpaced: 64 };

export function timed(event: RunEvent, gap = 0): TimedEvent {
  return { event, gap, silence: 0 };
}

/** A frame whose data is no event. */
export function brokenFrame(data: string, gap: number): TimedEvent {
  return { ...timed({ type: "RAW", event: {} }, gap), data };
}

/** Gives each event its gap: a fixed one, or one that looks like a model at work. */
export async function* schedule(
  outputs: Iterable<StepOutput>,
  gap: number | undefined,
  random: () => number,
  isInstant = false,
): AsyncGenerator<TimedEvent[]> {
  const size = isInstant || gap === 0 ? BATCH.unpaced : BATCH.paced;
  let batch: TimedEvent[] = [];
  let silence = 0;
  let previous: RunEvent | undefined;
  for (const output of outputs) {
    if (typeof output === "number") {
      silence += output;
      continue;
    }
    if (typeof output === "function") {
      if (batch.length > 0) yield batch;
      batch = [];
      yield [];
      await output();
      continue;
    }
    batch.push({ event: output, gap: previous ? (gap ?? naturalGap(previous, output, random())) : 0, silence });
    silence = 0;
    previous = output;
    if (batch.length < size) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

function naturalGap(previous: RunEvent, event: RunEvent, chance: number): number {
  switch (event.type) {
    case "STEP_FINISHED":
      return previous.type === "STEP_STARTED" ? 450 + 100 * chance : 20;
    case "TOOL_CALL_RESULT":
    case "STATE_DELTA":
    case "ACTIVITY_DELTA":
    case "RUN_ERROR":
      return 400 + 200 * chance;
    case "TEXT_MESSAGE_START":
    case "REASONING_START":
    case "SUBAGENT_STARTED":
      return 100 + 100 * chance;
    default:
      // Mostly quick, with a hesitation now and then.
      return 14 + 20 * chance + 90 * chance ** 20;
  }
}
