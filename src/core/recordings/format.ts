import * as z from "zod";
import { parseExact, withDigits } from "../data/exact-json.js";
import { isRecord } from "../data/json.js";
import { describeIssue } from "../data/validation.js";
import { frameOf, hasType, NOT_JSON } from "../protocol/events.js";
import { ROUTE_NAMES, type RouteName } from "../routes/turn.js";
import type { Place } from "../scenarios/recorded-place.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { splitParts } from "./parts.js";

/** The version of the format that we write. Every later release must read it. */
export const RECORDING_VERSION = 1;

const RecordedRequest = z.looseObject({
  /** What it answered the waiting tool calls and interrupts with, in their order. */
  replies: z.array(z.looseObject({ status: z.string().optional(), payload: z.unknown().optional() })).optional(),
  /** The faults that its events cannot show, such as `drop=12`. */
  faults: z.array(z.string()).optional(),
  /** How many of the events are its own. */
  events: z.int().min(0).optional(),
});

export type RecordedRequest = z.output<typeof RecordedRequest>;

/** One turn. Its timing is in the events' timestamps. */
export interface RecordedTurn extends Place {
  route: RouteName;
  prompt: string;
  /** Set when faults struck it, so that a recording of the same prompt without any comes first. */
  hasFaults?: true;
  /** Set for each turn after the first in a file that holds a whole thread. */
  isLaterTurn?: true;
  /** The pages of the MCP Apps that it shows, by their addresses. */
  resources?: Record<string, unknown>;
  /** For each request of the turn, the milliseconds before its first event. */
  waits?: readonly number[];
  requests?: readonly RecordedRequest[];
  events: readonly unknown[];
}

/** How a frame's data is listed, in the journal and in a recording. Anything but an event gets a type that none has. */
export function eventIn(data: string, isExact: boolean): unknown {
  const { value } = frameOf(data, 0);
  if (!hasType(value)) return { type: NOT_JSON, data };
  return isExact ? parseExact(data) : value;
}

/** Counts are written only where the events do not show them, so that lines can be added and removed by hand. */
function briefly(requests: readonly RecordedRequest[], events: readonly unknown[]): RecordedRequest[] | undefined {
  const parts = splitParts(events.map((value) => ({ value, text: "", line: 0 })));
  const isShown = String(parts.map(({ frames }) => frames.length)) === String(requests.map((one) => one.events));
  const brief = requests.map((request) => ({ ...request, events: isShown ? undefined : request.events }));
  return JSON.stringify(brief) === "[{}]" && parts[0]?.awaits.size === 0 ? undefined : brief;
}

/** JSON Lines: a line that says what picks the recording, then the events. */
export function formatRecording({ route, prompt, requests, events, ...rest }: RecordedTurn): string {
  const header = { aguiMockRecording: RECORDING_VERSION, route, prompt, ...rest };
  return [{ ...header, requests: requests && briefly(requests, events) }, ...events]
    .map((line) => `${withDigits(JSON.stringify(line))}\n`)
    .join("");
}

const Header = z.looseObject({
  aguiMockRecording: z.literal(RECORDING_VERSION),
  route: z.enum(ROUTE_NAMES),
  prompt: z.string(),
  // A value of another type is passed over, because a file may have a field of that name that someone added by hand.
  turn: z.number().optional().catch(undefined),
  after: z.array(z.string()).optional().catch(undefined),
  path: z.string().optional().catch(undefined),
  agent: z.string().optional().catch(undefined),
  hasFaults: z.boolean().optional().catch(undefined),
  resources: z.record(z.string(), z.unknown()).optional().catch(undefined),
  waits: z.array(z.number()).default([]),
  requests: z.array(RecordedRequest).optional(),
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

/** The text of each turn in a file, which has several if it holds a whole thread. */
export function turnsIn(text: string): string[] {
  return text.split(/^(?=\{"aguiMockRecording":.*"isLaterTurn":true)/m);
}

const LONGEST_NAME = 48;

/** A recording's file name has only letters, digits and hyphens, so that no prompt can name another folder. */
export function slugOf(prompt: string): string {
  const words = fold(prompt.slice(0, 1000)).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const slug = [...words.join("-")].slice(0, LONGEST_NAME).join("").replace(/-$/, "");
  // The name needs a letter, because a scenario called 42 would turn "order #42" into a trigger.
  return /\p{L}/u.test(slug) ? slug : `recording${slug && `-of-${slug}`}`;
}
