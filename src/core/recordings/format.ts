import * as z from "zod";
import { isRecord } from "../data/json.js";
import { describeIssue } from "../data/validation.js";
import { ROUTE_NAMES, type RouteName } from "../routes/turn.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";

/** The version of the format that we write. Every later release must read it. */
export const RECORDING_VERSION = 1;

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

const Header = z.looseObject({
  aguiMockRecording: z.literal(RECORDING_VERSION),
  route: z.enum(ROUTE_NAMES),
  prompt: z.string(),
  waits: z.array(z.number()).default([]),
});

export type Header = z.output<typeof Header>;

/** Our first line, or why it cannot be read. Undefined for anything else. */
export function readHeader(value: unknown): Header | string | undefined {
  if (!isRecord(value) || !("aguiMockRecording" in value)) return undefined;
  if (Number(value.aguiMockRecording) > RECORDING_VERSION) {
    return `the recording has format version ${show(value.aguiMockRecording)}, and this release reads ${RECORDING_VERSION}. Update agui-mock.`;
  }
  const { data, error } = Header.safeParse(value, { reportInput: true });
  return data ?? error.issues.map((issue) => describeIssue(issue)).join(" ");
}

const LONGEST_NAME = 48;

/** A recording's file name has only letters, digits and hyphens, so that no prompt can name another folder. */
export function slugOf(prompt: string): string {
  const words = fold(prompt.slice(0, 1000)).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const slug = [...words.join("-")].slice(0, LONGEST_NAME).join("").replace(/-$/, "");
  // The name needs a letter, because a scenario called 42 would turn "order #42" into a trigger.
  return /\p{L}/u.test(slug) ? slug : `recording${slug && `-of-${slug}`}`;
}
