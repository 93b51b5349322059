import type { IncomingMessage, ServerResponse } from "node:http";
import express from "express";
import { isRecord } from "../../core/data/json.js";
import type { Engine } from "../../core/engine/engine.js";
import { HttpError, MAX_BODY_BYTES, type MockRequest, tooLarge } from "../../core/routes/http.js";
import { type Sink, TIME_TO_READ } from "../../core/stream/delivery.js";
import { reasonOf } from "../../core/text/messages.js";
import type { RunOrder } from "../../core/threads/run-order.js";
import { nextRound, realClock } from "../../node/clock.js";
import { decodeBody } from "../../node/decode.js";
import { type Allowed, untrustedPageOf } from "./access.js";
import { jsonReadAsForm } from "./form-body.js";
import { noteRequest, wakeInOrder } from "./wake-order.js";

/** Every content type is read, because curl labels JSON as a form by default. */
const readBytes = express.raw({ type: () => true, limit: MAX_BODY_BYTES });

/** The body as text, also when a parser before us has taken it. */
export async function readBody(
  request: IncomingMessage & { body?: unknown },
  response: ServerResponse,
): Promise<string> {
  const error = await new Promise((resolve) => readBytes(request, response, resolve));
  if (error) throw unreadable(error);
  const { body = "" } = request;
  // Under jsdom a Buffer is no instance of the global Uint8Array.
  if (Buffer.isBuffer(body)) return decodeBody(body);
  return typeof body === "string" ? body : JSON.stringify(body);
}

/** The body reader gives a 4xx status to the errors that are the client's. Any other is the mock's own. */
function unreadable(error: unknown): unknown {
  const status = Number(Object(error).status);
  if (status === 413) return tooLarge();
  return status < 500
    ? new HttpError(status, "invalid_request", `The request could not be read: ${reasonOf(error)}.`)
    : error;
}

export function splitUrl(url: string): { path: string; query: URLSearchParams } {
  const mark = url.indexOf("?");
  return mark === -1
    ? { path: url, query: new URLSearchParams() }
    : { path: url.slice(0, mark), query: new URLSearchParams(url.slice(mark)) };
}

/** Hands a request to the engine. Rejects with the reason if it is refused. */
export async function stream(
  engine: Engine,
  request: IncomingMessage & { body?: unknown },
  response: ServerResponse,
  {
    allowed,
    mounted,
    ...extra
  }: Partial<Pick<MockRequest, "path" | "origin">> & { allowed: Allowed; mounted?: RunOrder },
): Promise<void> {
  noteRequest();
  const { method = "GET", url = "/", headers } = request;
  const head = { method, ...splitUrl(url), headers, untrustedPage: untrustedPageOf(request, allowed), ...extra };
  const body = await readBody(request, response).catch((error: unknown) => {
    throw engine.refused({ ...head, body: "" }, error);
  });
  // This lets the folder watcher report a file that was saved just before the request.
  await nextRound();
  const bytes = Buffer.isBuffer(request.body) ? request.body : undefined;
  const recovered = jsonReadAsForm(request);
  // An app's own parser may have read a form already.
  const form =
    !bytes && !recovered && isRecord(request.body) && /form/i.test(String(headers["content-type"]))
      ? request.body
      : undefined;
  const prepared = await engine.prepare({ ...head, body, form, ...recovered }, bytes);
  if (response.closed || response.destroyed) return;
  const leave = engine.handle(prepared, sinkFor(response), mounted);
  // The request's own `close` comes as soon as its body has been read, so it cannot tell that a client left.
  response.once("close", () => response.writableEnded || leave());
}

/** Milliseconds before a page's connection is dropped. A page reads nothing while it draws, which is slow at first. */
const TIME_FOR_A_PAGE = 600;

function sinkFor(response: ServerResponse): Sink {
  return {
    wake: wakeInOrder,
    start({ status, headers, relayed = {}, cors }) {
      for (const [name, value] of Object.entries(relayed)) response.setHeader(name, value);
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      const unwanted = cors ? [] : response.getHeaderNames().filter((name) => name.startsWith("access-control-"));
      for (const name of unwanted) response.removeHeader(name);
      response.writeHead(status);
    },
    write(data) {
      if (data.length === 0) return void response.flushHeaders();
      if (response.write(data) || response.destroyed) return undefined;
      return new Promise((resolve) => {
        const ready = (): void => {
          response.off("drain", ready).off("close", ready);
          // A quick reader drains at once, and a long answer would then keep every other request waiting.
          resolve(nextRound());
        };
        response.on("drain", ready).on("close", ready);
      });
    },
    end(data) {
      response.end(data);
    },
    drop() {
      if (response.destroyed || response.socket?.destroyed) return;
      // Ending the socket, not the response, leaves out the last chunk and loses nothing that is still queued.
      const hangUp = (): unknown => (response.socket ? response.socket.destroySoon() : response.destroy());
      response.once("close", realClock.after(response.req.headers.origin ? TIME_FOR_A_PAGE : TIME_TO_READ, hangUp));
    },
  };
}

/** The method that a request is about: its own, or the one that a CORS preflight asks for. */
export function intendedMethod({ method = "GET", headers }: IncomingMessage): string {
  return method === "OPTIONS" ? (headers["access-control-request-method"] ?? "POST") : method;
}
