import { PassThrough } from "node:stream";
import { parseExact } from "../../core/data/exact-json.js";
import { hasType, type RunEvent } from "../../core/protocol/events.js";
import type { RunContext } from "../../core/responders/responder.js";
import { HttpError, type HttpReply } from "../../core/routes/http.js";
import { stampedExactly } from "../../core/stream/frames.js";
import {
  asideBatch,
  type Batch,
  brokenFrame,
  ConnectionLost,
  type EventStream,
  ReplyInstead,
  type TimedEvent,
  timed,
} from "../../core/stream/timing.js";
import { causeOf } from "../../core/text/messages.js";
import { bodyText, type Headers, isSuccess, type Outgoing, redirectOf, send, showUrl } from "../../node/http-client.js";
import { type LiveFrame, readSse } from "../../node/read-sse.js";
import { passedBackHeaders } from "./forward.js";

/** One request to the real backend. */
export interface Relayed {
  url: URL;
  request: Outgoing & { signal: AbortSignal };
  /** Gets the headers of the reply. */
  answered(headers: Headers): void;
  /** Gets every frame as it arrives, whatever the client gets. */
  addFrame(frame: LiveFrame, sinceRequest: number): void;
  /** Called once, with why the stream was not read to its end, if it was not. */
  done(failure: string | undefined): void;
}

const badGateway = (code: string, message: string): HttpReply => new HttpError(502, code, message).reply;

export function unreachable(url: URL, error: unknown): HttpError {
  const message = `The upstream ${showUrl(url)} cannot be reached (${causeOf(error)}). Start it, or correct --upstream.`;
  return new HttpError(502, "upstream_unreachable", message);
}

interface Outcome {
  failure?: string;
  reply?: HttpReply;
  drop?: true;
}

/** Where what the backend sends goes. */
interface Receiver {
  pass(batch: Batch): void;
  /** Gives the event that the client gets for a frame. */
  eventFor(frame: LiveFrame): TimedEvent;
}

/** Reads the backend at its own pace, however slow, paused or absent the client is. */
async function readUpstream(
  { url, request, answered, addFrame }: Relayed,
  { pass, eventFor }: Receiver,
): Promise<Outcome> {
  const began = performance.now();
  let hasAnswered = false;
  try {
    const response = await send(url, request);
    hasAnswered = true;
    const status = response.statusCode ?? 502;
    const target = redirectOf(response, url);
    if (target) {
      response.destroy();
      const failure = `the upstream redirects to ${target}. Give that as --upstream`;
      return { failure, reply: badGateway("upstream_redirect", `Not followed: ${failure}.`) };
    }
    const headers = passedBackHeaders(response);
    answered(headers);
    pass(asideBatch({ headers }));
    if (!isSuccess(response)) {
      const reply = { status, headers: {}, body: await bodyText(response) };
      return { failure: `the upstream answered HTTP ${status}`, reply };
    }
    let outcome: Outcome = {};
    let hasPassedLine = false;
    const onNoEvents = (body: string): void => {
      const reply = hasPassedLine ? undefined : { status, headers: {}, body };
      outcome = { failure: "the upstream sent no events", reply };
    };
    const lines: { line: string; after: number }[] = [];
    const onOtherLine = (line: string, after: number): void => {
      // In a page of HTML, a line that begins with a colon is no comment.
      if (/event-stream/i.test(String(headers["content-type"]))) lines.push({ line, after });
    };
    for await (const frames of readSse(response, String, onNoEvents, onOtherLine)) {
      for (const frame of frames) addFrame(frame, frame.at - began);
      let passed = 0;
      for (const { line, after } of lines.splice(0)) {
        pass(frames.slice(passed, after).map(eventFor));
        pass(asideBatch({ line }));
        [passed, hasPassedLine] = [after, true];
      }
      pass(frames.slice(passed).map(eventFor));
    }
    return outcome;
  } catch (error) {
    if (request.signal.aborted) return { failure: "the client left", drop: true };
    if (hasAnswered) return { failure: `the upstream broke off (${causeOf(error)})`, drop: true };
    return { failure: `${showUrl(url)} cannot be reached (${causeOf(error)})`, reply: unreachable(url, error).reply };
  }
}

/** A run that is the real backend's. */
export async function* relay(relayed: Relayed, { services, hasFaults }: RunContext): EventStream {
  const left = new AbortController();
  // Stop must reach the backend, but a client that leaves because of a fault must not spoil the recording.
  if (!hasFaults) services.signal.addEventListener("abort", () => left.abort());
  const signal = AbortSignal.any([left.signal, relayed.request.signal]);
  const queue = new PassThrough({ objectMode: true });
  let hasWarned = false;
  const receiver: Receiver = {
    pass(batch) {
      if (!queue.destroyed) queue.write(batch);
    },
    eventFor(frame) {
      if (frame.crlf && !hasWarned) {
        hasWarned = true;
        services.warn("The upstream ends lines with CRLF, which the AG-UI client rejects. The UI got LF.");
      }
      const { text, value, fields } = frame;
      if (!hasType(value)) return { ...brokenFrame(text, 0), fields };
      // An illegal event is passed on too, because it may be what the tester came to see.
      const event = value as RunEvent;
      // A fault writes its own events with timestamps, so the others in its run get one too.
      const json = (time: number): string => (hasFaults ? stampedExactly(parseExact(text), time) : text);
      return { ...timed(event), fields, data: { event, json } };
    },
  };
  const reading = readUpstream({ ...relayed, request: { ...relayed.request, signal } }, receiver).then((outcome) => {
    relayed.done(outcome.failure);
    if (!queue.destroyed) queue.end();
    return outcome;
  });
  yield* queue;
  const { reply, drop } = await reading;
  if (reply) throw new ReplyInstead(reply);
  if (drop) throw new ConnectionLost();
}
