import { PassThrough } from "node:stream";
import { timedFrame } from "../../core/recordings/replay.js";
import type { RunContext } from "../../core/responders/responder.js";
import { HttpError, type HttpReply } from "../../core/routes/http.js";
import { ConnectionLost, type EventStream, ReplyInstead } from "../../core/stream/timing.js";
import { causeOf } from "../../core/text/messages.js";
import { bodyText, isSuccess, type Outgoing, redirectOf, send, showUrl } from "../../node/http-client.js";
import { type LiveFrame, readSse } from "../../node/read-sse.js";
import type { Hide } from "../../node/secrets.js";

/** One request to the real backend. */
export interface Relayed {
  url: URL;
  request: Outgoing & { signal: AbortSignal };
  hide: Hide;
  /** Gets every frame as it arrives, whatever the client gets. */
  addFrame(frame: LiveFrame, sinceRequest: number): void;
  /** Called once, with why the stream was not read to its end, if it was not. */
  done(failure: string | undefined): void;
}

const PASSED_BACK = ["content-type", "retry-after", "www-authenticate"];

const badGateway = (code: string, message: string): HttpReply => new HttpError(502, code, message).reply;

interface Outcome {
  failure?: string;
  reply?: HttpReply;
  drop?: true;
}

/** Reads the backend at its own pace, however slow, paused or absent the client is. */
async function readUpstream(
  { url, request, hide, addFrame }: Relayed,
  pass: (frames: LiveFrame[]) => void,
): Promise<Outcome> {
  const began = performance.now();
  let hasAnswered = false;
  try {
    const response = await send(url, request);
    hasAnswered = true;
    const status = response.statusCode ?? 502;
    const headers = Object.fromEntries(
      PASSED_BACK.flatMap((name) => (response.headers[name] ? [[name, String(response.headers[name])]] : [])),
    );
    const target = redirectOf(response, url);
    if (target) {
      response.destroy();
      const failure = hide(`the upstream redirects to ${target}. Give that as --upstream`);
      return { failure, reply: badGateway("upstream_redirect", `Not followed: ${failure}.`) };
    }
    if (!isSuccess(response)) {
      const reply = { status, headers, body: hide(await bodyText(response)) };
      return { failure: `the upstream answered HTTP ${status}`, reply };
    }
    let outcome: Outcome = {};
    const onNoEvents = (body: string): void => {
      outcome = { failure: "the upstream sent no events", reply: { status, headers, body } };
    };
    for await (const frames of readSse(response, hide, onNoEvents)) {
      for (const frame of frames) addFrame(frame, frame.at - began);
      if (frames.length > 0) pass(frames);
    }
    return outcome;
  } catch (error) {
    if (request.signal.aborted) return { failure: "the client left", drop: true };
    if (hasAnswered) return { failure: `the upstream broke off (${causeOf(error)})`, drop: true };
    const failure = hide(`${showUrl(url)} cannot be reached (${causeOf(error)})`);
    return {
      failure,
      reply: badGateway("upstream_unreachable", `The upstream ${failure}. Start it, or correct --upstream.`),
    };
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
  const reading = readUpstream({ ...relayed, request: { ...relayed.request, signal } }, (frames) => {
    if (!hasWarned && frames.some(({ crlf }) => crlf)) {
      hasWarned = true;
      services.warn("The upstream ends lines with CRLF, which the AG-UI client rejects. The UI got LF.");
    }
    if (!queue.destroyed) queue.write(frames.map((frame) => timedFrame(frame, 0)));
  }).then((outcome) => {
    relayed.done(outcome.failure);
    if (!queue.destroyed) queue.end();
    return outcome;
  });
  yield* queue;
  const { reply, drop } = await reading;
  if (reply) throw new ReplyInstead(reply);
  if (drop) throw new ConnectionLost();
}
