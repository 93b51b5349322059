import { isRecord, MAX_BYTES, nestsTooDeep } from "../data/json.js";

/** What a backend sent as one event, legal or not. */
export interface Frame {
  text: string;
  /** Undefined if the text is not JSON. */
  value: unknown;
  line: number;
  /** The next frame follows with no blank line between. */
  unended?: boolean;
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
