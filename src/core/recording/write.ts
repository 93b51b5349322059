import type { RouteName } from "../routes/turn.js";

/** The version of the format that we write. Every later release must read it. */
export const RECORDING_VERSION = 1;

/** One turn. Its timing is in the events' timestamps. */
export interface RecordedTurn {
  route: RouteName;
  prompt: string;
  events: readonly unknown[];
}

/** JSON Lines: a line that says what picks the recording, then the events. */
export function formatRecording({ route, prompt, events }: RecordedTurn): string {
  return [{ aguiMockRecording: RECORDING_VERSION, route, prompt }, ...events]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}
