import { checkShape } from "../protocol/checker.js";
import type { RunEvent } from "../protocol/events.js";
import { createForgiver } from "../protocol/forgiven.js";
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
      // Nothing else could release a paused run here.
      if (run.status === "paused") engine.parts.runs.writerOf(run.id)?.resume();
      if (run.durationMs === undefined) return;
      engine.parts.runs.listeners.delete(listener);
      resolve(run);
    };
    engine.parts.runs.listeners.add(listener);
    const request = { method: "POST", path, query: new URLSearchParams(), headers: {}, body: JSON.stringify(body) };
    engine.handle(request, { start() {}, write, end: write, drop() {} });
  });
}

const forgive = createForgiver(() => {});

/** The event that a client would make of a frame's data, if any. */
export function eventOf(data: unknown): RunEvent | undefined {
  // checkShape is what proves the cast.
  const event = hasType(data) ? (forgive(data) as RunEvent | undefined) : undefined;
  return event && checkShape(event, () => {}) ? event : undefined;
}
