import type { RunEvent } from "../protocol/events.js";
import type { Beat } from "../steps/context.js";

/** An event, and the time that passes before it. */
export interface Cue {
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
export type Source = AsyncIterable<Cue[]>;

/** Small, because each open stream holds a batch in memory. */
const BATCH = 16;

export function cueOf(event: RunEvent, gap = 0): Cue {
  return { event, gap, silence: 0 };
}

/** Gives each event its gap: a fixed one, or one that looks like a model at work. */
export async function* schedule(
  beats: Iterable<Beat>,
  gap: number | undefined,
  random: () => number,
): AsyncGenerator<Cue[]> {
  let batch: Cue[] = [];
  let silence = 0;
  let previous: RunEvent | undefined;
  for (const beat of beats) {
    if (typeof beat === "number") {
      silence += beat;
      continue;
    }
    if (typeof beat === "function") {
      if (batch.length > 0) yield batch;
      batch = [];
      yield [];
      await beat();
      continue;
    }
    batch.push({ event: beat, gap: previous ? (gap ?? naturalGap(previous, beat, random())) : 0, silence });
    silence = 0;
    previous = beat;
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
