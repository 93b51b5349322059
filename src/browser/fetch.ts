import type { Engine } from "../core/engine/engine.js";
import { HttpError, type HttpReply, MAX_BODY_BYTES, type MockRequest, tooLarge } from "../core/routes/http.js";
import { type Sink, TIME_TO_READ } from "../core/stream/delivery.js";

const QUEUE_BYTES = 64 * 1024;

export function fetchFrom(engine: Engine): (input: string | URL | Request, init?: RequestInit) => Promise<Response> {
  return async (input, init) => {
    const isRequest = typeof input === "object" && "method" in input;
    const signal = init?.signal ?? (isRequest ? input.signal : undefined);
    // The signal is left out, because under jsdom Request refuses the page's AbortSignal.
    const request = new Request(isRequest ? input : new URL(input, "http://localhost"), { ...init, signal: null });
    const { pathname: path, searchParams: query } = new URL(request.url);
    const bytes = new Uint8Array(await request.arrayBuffer());
    signal?.throwIfAborted();
    try {
      const head = { method: request.method, path, query, headers: Object.fromEntries(request.headers) };
      if (bytes.length > MAX_BODY_BYTES) throw engine.refused({ ...head, body: "" }, tooLarge());
      const prepared = await engine.prepare({ ...head, body: new TextDecoder().decode(bytes) }, bytes);
      signal?.throwIfAborted();
      return await respond(engine, prepared, signal);
    } catch (error) {
      if (error instanceof HttpError) return new Response(error.reply.body, headOf(error.reply));
      throw error;
    }
  };
}

function headOf({ status, headers }: Omit<HttpReply, "body">): ResponseInit {
  const pairs = Object.entries(headers).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  return { status, headers: pairs };
}

/** Resolves when the status and headers are ready, as `fetch` does. */
function respond(engine: Engine, request: MockRequest, signal: AbortSignal | undefined): Promise<Response> {
  return new Promise((resolve, reject) => {
    const encoder = new TextEncoder();
    let queue: ReadableStreamDefaultController<Uint8Array>;
    let onRead = (): void => {};
    let over = false;

    const finish = (): void => {
      over = true;
      leave();
      onRead();
    };
    const fail = (reason: unknown): void => {
      finish();
      queue.error(reason);
      reject(reason);
    };
    const abort = (): void => fail(signal?.reason);
    const send = (data: string | Uint8Array): void => {
      if (!over && data.length > 0) queue.enqueue(typeof data === "string" ? encoder.encode(data) : data);
    };
    const read = (): Promise<void> =>
      new Promise((wake) => {
        onRead = wake;
      });

    const body = new ReadableStream<Uint8Array>(
      {
        start(controller) {
          queue = controller;
        },
        pull: () => onRead(),
        // MSW tells of a client's abort this way, and not through the request's signal.
        cancel: finish,
      },
      { highWaterMark: QUEUE_BYTES, size: (chunk) => chunk.length },
    );
    const sink: Sink = {
      start({ status, headers, cors }) {
        // A browser reports a reply without CORS headers as this error.
        if (cors) resolve(new Response([204, 205, 304].includes(status) ? null : body, headOf({ status, headers })));
        else queueMicrotask(() => fail(new TypeError("Failed to fetch")));
      },
      write(data) {
        send(data);
        return !over && (queue.desiredSize ?? 0) <= 0 ? read() : undefined;
      },
      end(data) {
        send(data);
        if (!over) queue.close();
        signal?.removeEventListener("abort", abort);
      },
      async drop() {
        // An error throws away what is still queued.
        while (!over && queue.desiredSize !== QUEUE_BYTES) await read();
        setTimeout(() => fail(new TypeError("network error")), TIME_TO_READ);
      },
    };
    const leave = engine.handle(request, sink);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
