import { createAdmission } from "../protocol/admit.js";
import { checkShape } from "../protocol/checker.js";
import type { RunEvent } from "../protocol/events.js";
import { hasType } from "../protocol/frame.js";
import type { Conversation, Question } from "../routes/conversation.js";
import { unframe } from "../stream/frames.js";
import type { Engine } from "./engine.js";
import type { RunSummary } from "./run.js";

/** Plays one run with no socket, and resolves when it is over. `show` gets every frame's data, legal or not. */
export function runInProcess(
  engine: Engine,
  conversation: Conversation,
  { path, body }: Question,
  show: (data: unknown) => void,
): Promise<RunSummary> {
  const decoder = new TextDecoder();
  let held = "";
  const write = (data: string | Uint8Array): undefined => {
    held += typeof data === "string" ? data : decoder.decode(data, { stream: true });
    if (!/\n\r?\n$/.test(held)) return;
    for (const frame of unframe(held)) {
      show(frame);
      const event = eventOf(frame);
      if (event) conversation.see(event);
    }
    held = "";
  };
  return new Promise((resolve) => {
    const listener = (run: RunSummary): void => {
      // Nobody could release it here.
      if (run.status === "paused") engine.writer(run.id)?.resume();
      if (run.durationMs === undefined) return;
      engine.listeners.delete(listener);
      resolve(run);
    };
    engine.listeners.add(listener);
    const request = { path, query: new URLSearchParams(), headers: {}, body: JSON.stringify(body) };
    engine.answer(request, { start() {}, write, end: write, drop() {} });
  });
}

const admit = createAdmission(() => {});

/** The event that a client would make of a frame's data, if any. */
export function eventOf(data: unknown): RunEvent | undefined {
  // checkShape is what proves the cast.
  const event = hasType(data) ? (admit(data) as RunEvent | undefined) : undefined;
  return event && checkShape(event, () => {}) ? event : undefined;
}
