import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { MAX_BYTES } from "../core/data/json.js";
import { show } from "../core/text/messages.js";

export type Headers = Record<string, string | string[]>;

export interface Outgoing {
  method: "POST" | "OPTIONS";
  /** With lower-case names. */
  headers: Headers;
  body?: string;
  signal?: AbortSignal;
  /** The longest silence, in milliseconds. */
  timeout?: number;
}

/** This avoids `fetch`, which refuses some ports and gives up on a slow backend. Redirects are never followed. */
export function send(url: URL, { method, headers, body, signal, timeout }: Outgoing): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // Each request has its own connection, because a backend may close a kept one just as it is reused.
    const options = { method, headers: { ...headers, "accept-encoding": "identity" }, signal, timeout, agent: false };
    let response: IncomingMessage | undefined;
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, (incoming) => {
      response = incoming;
      resolve(incoming);
    });
    request.on("timeout", () => (response ?? request).destroy(new Error(`silent for ${timeout} ms`)));
    request.on("error", reject).end(body);
  });
}

/** A stream that was cut short still gives up what it holds. */
function decompressorFor(coding: string): Transform | undefined {
  if (/^(x-gzip|gzip|deflate)$/i.test(coding)) return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  if (/^br$/i.test(coding)) return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (/^(identity|utf-?8|none|)$/i.test(coding)) return undefined;
  throw new Error(`its Content-Encoding is ${show(coding)}, and only gzip, deflate and br can be read`);
}

/** A reply's bytes as they arrive. Some backends and proxies compress them, although `send` asks them not to. */
export async function* bodyBytes(response: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    const decompressor = decompressorFor(response.headers["content-encoding"] ?? "");
    if (!decompressor) return yield* response;
    // `pipeline` would throw away the events that arrived just before a break.
    yield* response.on("error", () => decompressor.end()).pipe(decompressor);
    if (response.errored) throw response.errored;
  } finally {
    response.destroy();
  }
}

export async function bodyText(response: IncomingMessage): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const bytes of bodyBytes(response)) {
    text += decoder.decode(bytes, { stream: true });
    if (text.length > MAX_BYTES) break;
  }
  return text;
}

export function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** Without the parts that may hold a credential. */
export function showUrl({ origin, pathname }: URL): string {
  return origin + (pathname === "/" ? "" : pathname);
}

/** Where a reply redirects to, for a message. */
export function redirectOf({ statusCode = 0, headers: { location } }: IncomingMessage, from: URL): string | undefined {
  const isRedirect = statusCode >= 300 && statusCode < 400 && location && URL.canParse(location, from.href);
  return isRedirect ? showUrl(new URL(location, from)) : undefined;
}
