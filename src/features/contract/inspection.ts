import { createWireCheck, type WireCheck } from "../../core/protocol/check.js";
import type { Frame, RunEvent } from "../../core/protocol/events.js";
import type { Report } from "../../core/protocol/rules.js";
import { show } from "../../core/text/messages.js";
import { type Place, ProblemList } from "./problem-list.js";

/** The reference client's limit, in characters. */
const LARGEST_FRAME = 10 * 1024 * 1024;

/** Gets each frame, and the event that a client makes of it. */
export type Observer = (frame: Frame, event: RunEvent | undefined) => void;

/** The check of one stream, wherever its frames come from. */
export class Inspection {
  readonly problems = new ProblemList();
  /** Reports at the latest frame. */
  readonly report: Report = (rule, message) => this.problems.add(rule, message, this.#place);
  readonly #check: WireCheck = createWireCheck(this.report);
  readonly #checkRepeats = createRepeatCheck(this.report);
  readonly #observe: Observer | undefined;
  #place: Place = {};

  constructor(observe?: Observer) {
    this.#observe = observe;
  }

  see(frame: Frame): RunEvent | undefined {
    this.#place = { event: (this.#place.event ?? 0) + 1, line: frame.line };
    if (frame.text.length > LARGEST_FRAME)
      this.report("framing", "The frame is over 10 MB, which is the client's limit. Send its content in parts.");
    const event = this.#check.frame(frame);
    if (event) this.#checkRepeats(event);
    this.#observe?.(frame, event);
    return event;
  }

  end(): void {
    this.#check.end();
  }
}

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
