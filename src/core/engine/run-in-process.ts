import { createWireCheck } from "../protocol/check.js";
import type { RunEvent } from "../protocol/events.js";
import type { ChatClient, Question } from "../routes/chat-client.js";
import { unframe } from "../stream/frames.js";
import type { Engine } from "./engine.js";
import type { RunSummary } from "./run.js";

export type Show = (data: unknown, event: RunEvent | undefined) => void;

/** Plays one run with no socket. `show` gets every frame's data, and the event that a client makes of it, if any. */
export function runInProcess(
  engine: Engine,
  conversation: ChatClient,
  { path, body }: Question,
  show: Show,
): Promise<RunSummary> {
  const decoder = new TextDecoder();
  const check = createWireCheck(() => {});
  let held = "";
  const write = (data: string | Uint8Array): undefined => {
    held += typeof data === "string" ? data : decoder.decode(data, { stream: true });
    if (!/\n\r?\n$/.test(held)) return;
    for (const frame of unframe(held)) {
      const event = check.frame({ text: "", value: frame });
      show(frame, event);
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
    const request = {
      method: "POST",
      path,
      query: new URLSearchParams(),
      headers: {},
      body: JSON.stringify(body),
      hasNoUi: true,
    } as const;
    engine.handle(request, { start() {}, write, end: write, drop() {} });
  });
}
