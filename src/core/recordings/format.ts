import type { RouteName } from "../routes/turn.js";

/** The version of the format that we write. Every later release must read it. */
export const RECORDING_VERSION = 1;

/** Stands for a frame that is not an event, as in the journal: `{type: NOT_JSON, data}`. */
export const NOT_JSON = "(not JSON)";

/** One turn. Its timing is in the events' timestamps. */
export interface RecordedTurn {
  route: RouteName;
  prompt: string;
  /** Which user message of its thread it was, from 1. */
  turn?: number;
  /** For each request of the turn, the milliseconds before its first event. */
  waits?: readonly number[];
  events: readonly unknown[];
}

/** JSON Lines: a line that says what picks the recording, then the events. */
export function formatRecording({ route, prompt, turn, waits, events }: RecordedTurn): string {
  return [{ aguiMockRecording: RECORDING_VERSION, route, prompt, turn, waits }, ...events]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}
