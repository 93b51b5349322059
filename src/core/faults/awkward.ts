import type { Message } from "@ag-ui/core";
import { createChunkExpander } from "../protocol/chunks.js";
import type { EventOf, RunEvent } from "../protocol/events.js";
import { Transcript } from "../protocol/transcript.js";
import { historyOf } from "../routes/turn.js";
import type { TimedEvent } from "../stream/timing.js";
import { pieces } from "../text/deltas.js";
import type { FaultContext, FaultKind } from "./fault.js";
import { UNCHANGED } from "./framing.js";
import { afterOpening, beforeEnd, insert, isText, replaceEach, TEXT, TOOL_CALL } from "./places.js";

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
      return Array.from(pieces(event.delta, 1), (delta) => ({ ...event, delta }));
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
    // A legal fault must not change what the run means, so it adds a call instead of removing real arguments.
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

/** Ends the run with a snapshot of the conversation, in which the run's last text message is replaced. */
function withSnapshot(
  run: TimedEvent[],
  { turn, newId }: FaultContext,
  replace: (message: Message) => Message[],
): TimedEvent[] {
  const transcript = new Transcript(historyOf(turn, newId));
  let streamed: string | undefined;
  for (const { event } of run) {
    transcript.add(event);
    if (isText(event)) streamed = event.messageId ?? streamed;
  }
  const all = transcript.messages;
  const target = all.find(({ id }) => id === streamed) ?? all.findLast(({ role }) => role === "assistant");
  const messages = all.flatMap((message) => (message === target ? replace(message) : [message]));
  return insert(run, beforeEnd(run), [{ type: "MESSAGES_SNAPSHOT", messages }]);
}

export const renamedMessage: FaultKind = {
  name: "renamed-message",
  group: "awkward",
  description: "A closing snapshot gives the streamed message another id.",
  goodUi: "Shows the answer once, without a flicker.",
  needs: () => TEXT,
  rewrite: (run, _, context) => withSnapshot(run, context, (message) => [{ ...message, id: context.newId("msg") }]),
};

export const duplicateIds: FaultKind = {
  name: "duplicate-ids",
  group: "tolerated",
  description: "A closing snapshot holds the streamed message twice, with one id.",
  goodUi: "Shows the answer once, and does not crash on a repeated key.",
  needs: () => TEXT,
  rewrite: (run, _, context) => withSnapshot(run, context, (message) => [message, message]),
};
