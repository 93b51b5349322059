import type { RunEvent } from "../protocol/events.js";

/** Departures from the plain `data: <json>` frame. */
export interface FrameStyle {
  multiline?: boolean;
  comments?: boolean;
  named?: boolean;
  crlf?: boolean;
}

export const STREAM_HEADERS = {
  "Content-Type": "text/event-stream",
  // The last two keep compression middleware and nginx from holding the stream back.
  "Cache-Control": "no-cache, no-transform",
  "X-Accel-Buffering": "no",
};

/** An event's JSON, with `timestamp` unless it has its own. */
export function stamped(event: RunEvent, timestamp: number): string {
  if (event.timestamp !== undefined) return JSON.stringify(event);
  // Users keep seeded bytes in snapshots, so the order of fields is fixed: a text delta, then the time, come last.
  let ordered: object = event;
  if ("delta" in event && typeof event.delta === "string" && Object.keys(event).at(-1) !== "delta") {
    const { delta, ...rest } = event;
    ordered = { ...rest, delta };
  }
  return `${JSON.stringify(ordered).slice(0, -1)},"timestamp":${timestamp}}`;
}

export function frame(data: string, style: FrameStyle | undefined): string {
  if (!style) return `data: ${data}\n\n`;
  const lines = (style.multiline ? spread(data) : [data]).map((line) => `data: ${line}`);
  if (style.named) lines.unshift("event: message");
  if (style.comments) lines.unshift(": keep-alive", "", ": a comment inside a frame");
  return [...lines, "", ""].join(style.crlf ? "\r\n" : "\n");
}

function spread(data: string): string[] {
  try {
    return JSON.stringify(JSON.parse(data), null, 1).split("\n");
  } catch {
    return [data];
  }
}

/** The events in frames that `frame` wrote. Data that is not JSON comes back as its text. */
export function unframe(frames: string): unknown[] {
  return frames.split(/\r?\n\r?\n/).flatMap((block) => {
    const lines = block.split(/\r?\n/).filter((line) => line.startsWith("data: "));
    if (lines.length === 0) return [];
    const data = lines.map((line) => line.slice("data: ".length)).join("\n");
    try {
      return [JSON.parse(data)];
    } catch {
      return [data];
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
