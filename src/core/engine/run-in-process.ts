import { createWireCheck } from "../protocol/check.js";
import type { RunEvent } from "../protocol/events.js";
import type { ChatClient, Question } from "../routes/chat-client.js";
import type { HttpReply } from "../routes/http.js";
import type { Head } from "../stream/delivery.js";
import { STREAM_HEADERS, unframe } from "../stream/frames.js";
import type { Engine } from "./engine.js";
import type { RunSummary } from "./run.js";

export type Show = (data: unknown, event: RunEvent | undefined) => void;

/** A run, with the reply that came in place of a stream, if one did. */
export type PlayedRun = RunSummary & { reply?: HttpReply };

/** Plays one run with no socket. `show` gets every frame's data, and the event that a client makes of it, if any. */
export function runInProcess(
  engine: Engine,
  conversation: ChatClient,
  { path, body }: Question,
  show: Show,
): Promise<PlayedRun> {
  const decoder = new TextDecoder();
  const check = createWireCheck(() => {});
  let held = "";
  let reply: HttpReply | undefined;
  const start = ({ status, headers }: Head): void => {
    if (headers !== STREAM_HEADERS) reply = { status, headers, body: "" };
  };
  const write = (data: string | Uint8Array): undefined => {
    if (reply) {
      reply.body += data;
      return;
    }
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
      resolve({ ...run, reply });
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
    engine.handle(request, { start, write, end: write, drop() {} });
  });
}
