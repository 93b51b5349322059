// How a run that was stopped or broke off is ended, as CopilotKit's runtime ends it.
import { closingEvents } from "../faults/places.js";
import { type EventOf, isTerminal, type RunEvent } from "../protocol/events.js";
import { timed } from "../stream/timing.js";

export const STOPPED = "Run stopped by user";
export const TOO_LARGE = "The rest of this run was too large to keep.";

interface Outcome {
  status: string;
  reason: string;
  message: string;
}

/** Ends each open item, and gives each call a result, because a backend refuses a history with an unanswered call. */
function closeAll(sent: RunEvent[], outcome: Outcome): RunEvent[] {
  const answered = new Set(sent.flatMap((event) => (event.type === "TOOL_CALL_RESULT" ? [event.toolCallId] : [])));
  const calls = sent.flatMap((event) => ("toolCallName" in event && event.toolCallId ? [event.toolCallId] : []));
  const results = [...new Set(calls)]
    .filter((toolCallId) => !answered.has(toolCallId))
    .map((toolCallId): RunEvent => {
      const content = JSON.stringify(outcome);
      return { type: "TOOL_CALL_RESULT", toolCallId, messageId: `${toolCallId}-result`, role: "tool", content };
    });
  const closing = closingEvents(sent.map((event) => timed(event))).map((event): RunEvent => {
    if (event.type !== "SUBAGENT_FINISHED") return event;
    return { type: "SUBAGENT_ERROR", subagentRunId: event.subagentRunId, message: outcome.message, code: "CANCELLED" };
  });
  return [...closing, ...results];
}

/** The end of a run that the user has stopped. A 0.0.x client rejects the `cancelled` outcome. */
export function stoppedEnding(started: EventOf<"RUN_STARTED">, sent: RunEvent[], isAgUi0: boolean): RunEvent[] {
  if (sent.some(isTerminal)) return [];
  const { threadId, runId } = started;
  return [
    ...(sent.length === 0 ? [started] : []),
    ...closeAll(sent, { status: "stopped", reason: "stop_requested", message: STOPPED }),
    { type: "RUN_FINISHED", threadId, runId, outcome: isAgUi0 ? undefined : { type: "cancelled" } },
  ];
}

/** The end of a run that had no terminal event. */
export function incompleteEnding(
  sent: RunEvent[],
  message = "Run ended without emitting a terminal event",
): RunEvent[] {
  if (sent.some(isTerminal)) return [];
  return [
    ...closeAll(sent, { status: "error", reason: "missing_terminal_event", message }),
    { type: "RUN_ERROR", message, code: "INCOMPLETE_STREAM" },
  ];
}
