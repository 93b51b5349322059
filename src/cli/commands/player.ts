import type { Conversation, Question } from "../../core/conversation.js";
import type { Engine } from "../../core/engine.js";
import { checkShape } from "../../core/protocol/checker.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { RunSummary } from "../../core/run.js";
import { isRecord } from "../../core/validation.js";
import { unframe } from "../../core/wire/frames.js";

/** Plays one run with no socket, and resolves when it is over. `show` gets every frame's data, legal or not. */
export function playRun(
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
    for (const event of unframe(held)) {
      show(event);
      if (isEvent(event)) conversation.see(event);
    }
    held = "";
  };
  return new Promise((resolve) => {
    const listener = (run: RunSummary): void => {
      // Nobody could release it here.
      if (run.status === "paused") engine.playback(run.id)?.resume();
      if (run.durationMs === undefined) return;
      engine.listeners.delete(listener);
      resolve(run);
    };
    engine.listeners.add(listener);
    const request = { path, query: new URLSearchParams(), headers: {}, body: JSON.stringify(body) };
    engine.answer(request, { start() {}, write, end: write, drop() {} });
  });
}

export function isEvent(data: unknown): data is RunEvent {
  // checkShape is what proves the cast.
  return isRecord(data) && checkShape(data as RunEvent, () => {});
}
