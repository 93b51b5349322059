import { type AGUIEvent, EventType } from "@ag-ui/core";
import { isRecord, MAX_BYTES, nestsTooDeep } from "../data/json.js";

type WithLiteralType<E> = E extends { type: infer T extends string } ? Omit<E, "type"> & { type: `${T}` } : never;

/** AG-UI's own event union, with the type spelled as it is on the wire instead of as an enum member. */
export type RunEvent = WithLiteralType<AGUIEvent>;

export type EventOf<T extends RunEvent["type"]> = Extract<RunEvent, { type: T }>;

export function isTerminal(event: RunEvent | undefined): event is EventOf<"RUN_FINISHED" | "RUN_ERROR"> {
  return event?.type === "RUN_FINISHED" || event?.type === "RUN_ERROR";
}

/** The subagent that an event belongs to; undefined for the main agent. */
export function ownerOf(event: RunEvent): string | undefined {
  return "subagentRunId" in event ? (event.subagentRunId ?? undefined) : undefined;
}

/** Events about the whole run, which no subagent can own. */
export function isRunWide(event: RunEvent): boolean {
  return event.type === "RUN_STARTED" || event.type === "MESSAGES_SNAPSHOT" || isTerminal(event);
}

/** What a backend sent as one event, legal or not. */
export interface Frame {
  text: string;
  /** Undefined if the text is not JSON. */
  value: unknown;
  line: number;
  /** Its `event:` line, if it has one. */
  fields?: string;
  /** The next frame follows with no blank line between. */
  unended?: boolean;
  /** It is the first of a list in a wrapper. Each such list was a reply of its own. */
  startsStream?: boolean;
}

export type RawEvent = Record<string, unknown> & { type: string };

export function frameOf(text: string, line: number): Frame {
  try {
    const isSafe = text.length < 400 || (text.length < MAX_BYTES && !nestsTooDeep(text));
    return { text, line, value: isSafe ? JSON.parse(text) : undefined };
  } catch {
    return { text, line, value: undefined };
  }
}

export function hasType(value: unknown): value is RawEvent {
  return isRecord(value) && typeof value.type === "string" && value.type !== "";
}

/** The type under which a frame that is not JSON is listed, in the journal and in recordings: `{type, data}`. */
export const NOT_JSON = "(not JSON)";

export const EVENT_TYPES: readonly string[] = Object.values(EventType);

/** Whether a value has one of AG-UI's event types. Its other fields may be wrong. */
export function isKnownEvent(value: unknown): value is RawEvent {
  return hasType(value) && EVENT_TYPES.includes(value.type);
}
