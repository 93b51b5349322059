import type { RunEvent } from "../protocol/events.js";
import type { StepOutput } from "../steps/context.js";

/** An event, and the time that passes before it. */
export interface TimedEvent {
  event: RunEvent;
  /** Milliseconds at speed 1. */
  gap: number;
  /** Milliseconds at any speed. */
  silence: number;
  /** Sent instead of the event's JSON. */
  data?: string;
}

/**
 * A run's cues, in batches: an `await` for every event would cost more than all the rest of a run. An empty batch says
 * that the next may be long in coming.
 */
export type EventStream = AsyncIterable<TimedEvent[]>;

/** Small, because each open stream holds a batch in memory. */
const BATCH = 16;

export function timed(event: RunEvent, gap = 0): TimedEvent {
  return { event, gap, silence: 0 };
}

/** Gives each event its gap: a fixed one, or one that looks like a model at work. */
export async function* schedule(
  outputs: Iterable<StepOutput>,
  gap: number | undefined,
  random: () => number,
): AsyncGenerator<TimedEvent[]> {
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
    if (batch.length < BATCH) continue;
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
