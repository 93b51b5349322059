import type { RunEvent } from "../../core/protocol/events.js";
import type { Report } from "../../core/protocol/rules.js";
import { show } from "../../core/text/messages.js";

/** Reports an id that names two things: a UI merges them, or crashes on the repeated key. */
export function createRepeatCheck(report: Report): (event: RunEvent) => void {
  let thread: string | undefined;
  const messages = new Set<string>();
  const calls = new Set<string>();

  function claim(taken: Set<string>, label: string, id: string): void {
    if (taken.has(id)) report("repeated-id", `The ${label} id ${show(id)} is used again. Give each its own.`);
    taken.add(id);
  }

  return (event) => {
    if (event.type === "RUN_STARTED") {
      // A run that resumes may send its call again.
      calls.clear();
      if (event.threadId !== thread) messages.clear();
      thread = event.threadId;
    }
    if (event.type === "MESSAGES_SNAPSHOT") {
      const held = new Set<string>();
      for (const { id } of event.messages) claim(held, "snapshot's message", id);
    }
    // Chunks do not count: they name their message again after every other event.
    const { type } = event;
    if (type === "TOOL_CALL_START") claim(calls, "tool call", event.toolCallId);
    if (type === "TEXT_MESSAGE_START" || type === "REASONING_MESSAGE_START" || type === "TOOL_CALL_RESULT")
      claim(messages, "message", event.messageId);
  };
}
