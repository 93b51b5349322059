import { parseExact, withDigits } from "../data/exact-json.js";
import type { RunEvent } from "../protocol/events.js";
import type { Original } from "./timing.js";

/** Departures from the plain `data: <json>` frame. */
export interface FrameStyle {
  multiline?: boolean;
  comments?: boolean;
  named?: boolean;
  crlf?: boolean;
}

export const STREAM_HEADERS = {
  // Without a charset, Chrome's network panel and the HAR files that it exports garble text outside ASCII.
  "Content-Type": "text/event-stream; charset=utf-8",
  // The last two keep compression middleware and nginx from holding the stream back.
  "Cache-Control": "no-cache, no-transform",
  "X-Accel-Buffering": "no",
};

/** An event's JSON, with `timestamp` unless it has its own. */
export function stamped(event: RunEvent, timestamp: number): string {
  if (event.timestamp !== undefined) return JSON.stringify(event);
  return `${JSON.stringify(event).slice(0, -1)},"timestamp":${timestamp}}`;
}

/** The same for an event, legal or not, that `parseExact` has read. */
export function stampedExactly(event: unknown, timestamp: number): string {
  return withDigits(stamped(event as RunEvent, timestamp));
}

export function frame(data: string, style: FrameStyle | undefined): string {
  return style ? styledFrame(data, style) : `data: ${data}\n\n`;
}

function styledFrame(data: string, style: FrameStyle): string {
  const lines = (style.multiline ? spread(data) : data).split("\n").map((line) => `data: ${line}`);
  if (style.named) lines.unshift("event: message");
  if (style.comments) lines.unshift(": keep-alive", "", ": a comment inside a frame");
  return [...lines, "", ""].join(style.crlf ? "\r\n" : "\n");
}

/** The frame for an event that brings its own data. */
export function frameFrom(data: string | Original, event: RunEvent, timestamp: number, style?: FrameStyle): string {
  if (typeof data === "string") return styledFrame(data, style ?? {});
  if (data.event !== event) return frame(stamped(event, timestamp), style);
  return styledFrame(data.json(timestamp), style ?? {});
}

function spread(data: string): string {
  try {
    return withDigits(JSON.stringify(parseExact(data), null, 1));
  } catch {
    return data;
  }
}

/** The data of each frame that `frame` wrote. */
export function dataIn(frames: string): string[] {
  return frames.split(/\r?\n\r?\n/).flatMap((block) => {
    const lines = block.split(/\r?\n/).filter((line) => line.startsWith("data: "));
    return lines.length === 0 ? [] : [lines.map((line) => line.slice("data: ".length)).join("\n")];
  });
}

/** The events in those frames. Data that is not JSON comes back as its text. */
export function unframe(frames: string): unknown[] {
  return dataIn(frames).map((data) => {
    try {
      return JSON.parse(data);
    } catch {
      return data;
    }
  });
}

/** A frame's bytes in two parts, cut inside its first multi-byte character, or else inside its JSON. */
export function halves(text: string): [Uint8Array, Uint8Array] {
  const bytes = new TextEncoder().encode(text);
  const lead = bytes.findIndex((byte) => byte >= 0xc0);
  const cut = lead === -1 ? (text.indexOf("data: ") + text.length) >>> 1 : lead + 1;
  return [bytes.subarray(0, cut), bytes.subarray(cut)];
}
