// What a thread keeps of a run, and how a run that broke off is ended.
import type { Message } from "@ag-ui/core";
import { closingEvents } from "../faults/places.js";
import { createChunkExpander } from "../protocol/chunks.js";
import { type EventOf, hasType, isTerminal, type RunEvent } from "../protocol/events.js";
import { createOrderCheck } from "../protocol/order.js";
import { patched } from "../protocol/patches.js";
import { severityOf } from "../protocol/rules.js";
import { Transcript } from "../protocol/transcript.js";
import { unframe } from "../stream/frames.js";
import { timed } from "../stream/timing.js";

export type RunStarted = EventOf<"RUN_STARTED">;

const STOPPED = "Run stopped by user";

/** The events in frames, without those that a fault has made unreadable. */
export function eventsIn(frames: string): RunEvent[] {
  // The cast is safe enough, because these are the mock's own frames and go only to the client that got them before.
  return unframe(frames).filter(hasType) as RunEvent[];
}

/**
 * A run's events up to its end, with a start that a fault may have taken, and each item's deltas joined. They stop before
 * an event that a client would reject, because it would then lose the rest of the thread too.
 */
export function compacted(started: RunStarted, sent: RunEvent[]): RunEvent[] {
  const events: RunEvent[] = [{ ...sent.find(({ type }) => type === "RUN_STARTED"), ...started }];
  const expand = createChunkExpander();
  for (const event of sent.filter(({ type }) => type !== "RUN_STARTED").flatMap(expand)) {
    const last = events.at(-1);
    if (isTerminal(last)) break;
    if (isDelta(last) && isDelta(event) && itemKey(last) === itemKey(event)) last.delta += event.delta;
    else events.push({ ...event });
  }
  let isLegal = true;
  const check = createOrderCheck((rule) => {
    isLegal &&= severityOf(rule) !== "error";
  });
  return events.filter((event) => {
    check(event);
    return isLegal;
  });
}

type Delta = EventOf<"TEXT_MESSAGE_CONTENT" | "REASONING_MESSAGE_CONTENT" | "TOOL_CALL_ARGS">;

function isDelta(event: RunEvent | undefined): event is Delta {
  return ["TEXT_MESSAGE_CONTENT", "REASONING_MESSAGE_CONTENT", "TOOL_CALL_ARGS"].includes(event?.type ?? "");
}

function itemKey(event: Delta): string {
  return `${event.type} ${event.type === "TOOL_CALL_ARGS" ? event.toolCallId : event.messageId}`;
}

function closeAll(sent: RunEvent[], message: string): RunEvent[] {
  return closingEvents(sent.map((event) => timed(event))).map((event): RunEvent => {
    if (event.type !== "SUBAGENT_FINISHED") return event;
    return { type: "SUBAGENT_ERROR", subagentRunId: event.subagentRunId, message, code: "CANCELLED" };
  });
}

/** The end of a run that the user has stopped. A 0.0.x client rejects the `cancelled` outcome. */
export function stoppedEnding(started: RunStarted, sent: RunEvent[], isAgUi0: boolean): RunEvent[] {
  if (sent.some(isTerminal)) return [];
  const { threadId, runId } = started;
  return [
    ...(sent.length === 0 ? [started] : []),
    ...closeAll(sent, STOPPED),
    { type: "RUN_FINISHED", threadId, runId, outcome: isAgUi0 ? undefined : { type: "cancelled" } },
  ];
}

/** The end of a run that had no terminal event. */
export function incompleteEnding(
  sent: RunEvent[],
  message = "Run ended without emitting a terminal event",
): RunEvent[] {
  if (sent.some(isTerminal)) return [];
  return [...closeAll(sent, message), { type: "RUN_ERROR", message, code: "INCOMPLETE_STREAM" }];
}

export const STOP_REPLY = { stopped: true, interrupt: { type: "RUN_ERROR", message: STOPPED, code: "STOPPED" } };

export interface Contents {
  messages: Message[];
  state: unknown;
}

/** What a client holds after a run, given what it held before. */
export function contentsAfter(before: Contents, events: RunEvent[]): Contents {
  const transcript = new Transcript(before.messages);
  let { state } = before;
  for (const event of events) {
    transcript.add(event);
    if (event.type === "STATE_SNAPSHOT") state = event.snapshot;
    const outcome = event.type === "STATE_DELTA" ? patched(state, event.delta) : undefined;
    if (outcome && "value" in outcome) state = outcome.value;
  }
  return { messages: transcript.messages, state };
}
