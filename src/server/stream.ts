import type { IncomingMessage, ServerResponse } from "node:http";
import express from "express";
import type { Engine } from "../core/engine.js";
import type { MockRequest } from "../core/request.js";
import { MAX_BYTES } from "../core/routes/body.js";
import { decodeLoosely } from "../core/scenario/encoding.js";
import { type Sink, TIME_TO_READ } from "../core/wire/delivery.js";
import { wakeInOrder } from "./wake.js";

/** Every content type is read, because curl's default is a form's. */
const readBytes = express.raw({ type: () => true, limit: MAX_BYTES });

/** The body as text, also when a parser before us has taken it. */
export function readBody(request: IncomingMessage & { body?: unknown }, response: ServerResponse): Promise<string> {
  return new Promise((resolve, reject) => {
    readBytes(request, response, (error?: unknown) => {
      const { body = "" } = request;
      if (error) reject(error);
      else if (body instanceof Uint8Array) resolve(decodeLoosely(body));
      else resolve(typeof body === "string" ? body : JSON.stringify(body));
    });
  });
}

export function splitUrl(url: string): { path: string; query: URLSearchParams } {
  const mark = url.indexOf("?");
  return mark === -1
    ? { path: url, query: new URLSearchParams() }
    : { path: url.slice(0, mark), query: new URLSearchParams(url.slice(mark)) };
}

/** Answers a POST with a run. Rejects with what should be refused. */
export async function stream(
  engine: Engine,
  request: IncomingMessage,
  response: ServerResponse,
  extra: Pick<MockRequest, "route" | "origin">,
): Promise<void> {
  const body = await readBody(request, response);
  // News of a file that was saved just before this request may be waiting in the same round of events.
  await new Promise(setImmediate);
  if (response.closed || response.destroyed) return;
  const leave = engine.answer(
    { ...splitUrl(request.url ?? "/"), headers: request.headers, body, ...extra },
    sinkFor(response),
  );
  // Not the request's `close`, which comes as soon as its body has been read.
  response.once("close", () => response.writableEnded || leave());
}

function sinkFor(response: ServerResponse): Sink {
  return {
    wake: wakeInOrder,
    start({ status, headers, cors }) {
      if (!cors)
        for (const name of response.getHeaderNames())
          if (name.startsWith("access-control-")) response.removeHeader(name);
      response.writeHead(status, headers);
      response.flushHeaders();
    },
    write(data) {
      if (response.write(data) || response.destroyed) return undefined;
      return new Promise((resolve) => {
        const ready = (): void => {
          response.off("drain", ready).off("close", ready);
          resolve();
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
      const timer = setTimeout(
        () => (response.socket ? response.socket.destroySoon() : response.destroy()),
        TIME_TO_READ,
      );
      response.once("close", () => clearTimeout(timer));
    },
  };
}
