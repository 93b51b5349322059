import { createChunkExpander } from "../protocol/chunks.js";
import type { EventOf, RunEvent } from "../protocol/events.js";
import type { TimedEvent } from "../stream/timing.js";
import { characters } from "../text/deltas.js";
import type { FaultKind } from "./fault.js";
import { UNCHANGED } from "./framing.js";
import { afterOpening, insert, isText, replaceEach, TEXT, TOOL_CALL } from "./places.js";

const STYLE = "the style of events";

export function asTriads(run: TimedEvent[]): TimedEvent[] {
  return replaceEach(run, createChunkExpander());
}

/** Each call's arguments, as the events that carry them. The run must be in triads. */
function argumentsByCall(run: TimedEvent[]): Map<string, EventOf<"TOOL_CALL_ARGS">[]> {
  const calls = new Map<string, EventOf<"TOOL_CALL_ARGS">[]>();
  for (const { event } of run) {
    if (event.type === "TOOL_CALL_START") calls.set(event.toolCallId, []);
    if (event.type === "TOOL_CALL_ARGS") calls.get(event.toolCallId)?.push(event);
  }
  return calls;
}

export const triads: FaultKind = {
  name: "triads",
  group: "awkward",
  description: "Text and tool calls go as START, CONTENT and END, on every route.",
  goodUi: UNCHANGED,
  claims: [STYLE],
  rewrite: asTriads,
};

export const chunks: FaultKind = {
  name: "chunks",
  group: "awkward",
  description: "Text and tool calls go as `*_CHUNK` events, on every route. Parallel calls go one after another.",
  goodUi: UNCHANGED,
  claims: [STYLE],
  rewrite(original) {
    const run = asTriads(original);
    const calls = argumentsByCall(run);
    const unsent = new Map<string, EventOf<"TEXT_MESSAGE_START">>();
    return replaceEach(run, (event): RunEvent[] => {
      switch (event.type) {
        case "TEXT_MESSAGE_START":
          unsent.set(event.messageId, event);
          return [];
        case "TEXT_MESSAGE_CONTENT":
        case "TEXT_MESSAGE_END": {
          const start = unsent.get(event.messageId);
          unsent.delete(event.messageId);
          // A message with no text still needs one chunk to exist.
          return start || isText(event) ? [{ ...start, ...event, type: "TEXT_MESSAGE_CHUNK" }] : [];
        }
        case "TOOL_CALL_START":
          // The client has one open call for each agent, so it would corrupt interleaved chunks.
          return [event, ...(calls.get(event.toolCallId) ?? [])].map((part) => ({ ...part, type: "TOOL_CALL_CHUNK" }));
        case "TOOL_CALL_ARGS":
        case "TOOL_CALL_END":
          return [];
        default:
          return [event];
      }
    });
  },
};

export const tiny: FaultKind = {
  name: "tiny",
  group: "awkward",
  description: "One character a delta, in text, reasoning and arguments.",
  goodUi: "Stays responsive, even with `#long #tiny #instant`.",
  needs: () => TEXT,
  rewrite: (run) =>
    replaceEach(run, (event) => {
      if (!("delta" in event) || event.type === "STATE_DELTA" || typeof event.delta !== "string" || !event.delta)
        return [event];
      return Array.from(characters(event.delta), (delta) => ({ ...event, delta }));
    }),
};

export const emptyDelta: FaultKind = {
  name: "empty-delta",
  group: "awkward",
  description: "An empty delta comes before the first of the text, and before every tenth.",
  goodUi: UNCHANGED,
  needs: () => TEXT,
  rewrite(run) {
    let count = 0;
    return replaceEach(run, (event) =>
      isText(event) && count++ % 10 === 0 ? [{ ...event, delta: "" }, event] : [event],
    );
  },
};

export const noArgs: FaultKind = {
  name: "no-args",
  group: "awkward",
  description: "A tool call has no arguments event: each call whose arguments are `{}`, or else an added one.",
  goodUi: "Shows the call with no arguments, and does not fail on parsing an empty string.",
  rewrite(run, _, { sampleEvents }) {
    const calls = [...argumentsByCall(asTriads(run))];
    const bare = new Set(
      calls.filter(([, parts]) => /^(\{\})?$/.test(parts.map(({ delta }) => delta).join(""))).map(([id]) => id),
    );
    // Taking real arguments away would change what the run means, and a legal fault does not.
    if (bare.size === 0) {
      return insert(
        run,
        afterOpening(run),
        sampleEvents(TOOL_CALL).filter(({ type }) => type !== "TOOL_CALL_ARGS"),
      );
    }
    return replaceEach(run, (event) => {
      if (event.type === "TOOL_CALL_CHUNK" && bare.has(event.toolCallId ?? "")) return [{ ...event, delta: undefined }];
      return event.type === "TOOL_CALL_ARGS" && bare.has(event.toolCallId) ? [] : [event];
    });
  },
};
