import { PassThrough } from "node:stream";
import type { LiveSource } from "../../core/faults/apply.js";
import { withLiveFaults } from "../../core/faults/live.js";
import { frameCue } from "../../core/recordings/replay.js";
import { Refusal } from "../../core/routes/http.js";
import type { RunContext } from "../../core/scenarios/scenario.js";
import type { PlainReply } from "../../core/stream/delivery.js";
import type { Cue } from "../../core/stream/timing.js";
import { isSuccess, type Outgoing, redirectOf, send, showUrl, textOf } from "../../node/http-client.js";
import { type LiveFrame, readSse } from "../../node/read-sse.js";
import { causeOf } from "../../system/cause.js";
import type { Hide } from "../../upstream/secrets.js";

/** One request to the real backend. */
export interface Relayed {
  url: URL;
  request: Outgoing & { signal: AbortSignal };
  hide: Hide;
  /** Gets every frame as it arrives, whatever the client gets. */
  hear(frame: LiveFrame, sinceRequest: number): void;
  /** Called once, with why the stream was not read to its end, if it was not. */
  done(failure: string | undefined): void;
}

const PASSED_BACK = ["content-type", "retry-after", "www-authenticate"];

function badGateway(code: string, message: string): PlainReply {
  const body = JSON.stringify(new Refusal(502, code, message));
  return { status: 502, headers: { "Content-Type": "application/json; charset=utf-8" }, body };
}

interface Outcome {
  failure?: string;
  plain?: PlainReply;
  drop?: true;
}

/** Reads the backend at its own pace, however slow, paused or absent the client is. */
async function pump({ url, request, hide, hear }: Relayed, pass: (frames: LiveFrame[]) => void): Promise<Outcome> {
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
      return { failure, plain: badGateway("upstream_redirect", `Not followed: ${failure}.`) };
    }
    if (!isSuccess(response)) {
      const plain = { status, headers, body: hide(await textOf(response)) };
      return { failure: `the upstream answered HTTP ${status}`, plain };
    }
    let outcome: Outcome = {};
    const stray = (body: string): void => {
      outcome = { failure: "the upstream sent no events", plain: { status, headers, body } };
    };
    for await (const frames of readSse(response, hide, stray)) {
      for (const frame of frames) hear(frame, frame.at - began);
      if (frames.length > 0) pass(frames);
    }
    return outcome;
  } catch (error) {
    if (request.signal.aborted) return { failure: "the client left", drop: true };
    if (hasAnswered) return { failure: `the upstream broke off (${causeOf(error)})`, drop: true };
    const failure = hide(`${showUrl(url)} cannot be reached (${causeOf(error)})`);
    return {
      failure,
      plain: badGateway("upstream_unreachable", `The upstream ${failure}. Start it, or correct --upstream.`),
    };
  }
}

/** A run that is the real backend's. Nothing is sent until the first cue is wanted. */
export function relay(relayed: Relayed, { delivery, outside, turn }: RunContext): LiveSource {
  let hasFaults = false;

  async function* cues(): AsyncGenerator<Cue[]> {
    const left = new AbortController();
    // Stop must reach the backend. A client that a fault has driven off must not spoil the recording.
    if (!hasFaults) outside.signal.addEventListener("abort", () => left.abort());
    const signal = AbortSignal.any([left.signal, relayed.request.signal]);
    const queue = new PassThrough({ objectMode: true });
    let hasWarned = false;
    const pumped = pump({ ...relayed, request: { ...relayed.request, signal } }, (frames) => {
      if (!hasWarned && frames.some(({ crlf }) => crlf)) {
        hasWarned = true;
        turn.warnings.push("The upstream ends lines with CRLF, which the AG-UI client rejects. The UI got LF.");
      }
      if (!queue.destroyed) queue.write(frames.map((frame) => frameCue(frame, 0)));
    }).then((outcome) => {
      relayed.done(outcome.failure);
      if (!queue.destroyed) queue.end();
      return outcome;
    });
    yield* queue;
    const { plain, drop } = await pumped;
    if (plain) delivery.plain = plain;
    if (drop) delivery.drop = true;
  }

  return {
    [Symbol.asyncIterator]: cues,
    withFaults(faults, context) {
      hasFaults = faults.length > 0;
      return withLiveFaults(cues(), faults, context);
    },
  };
}
