import type { Request, RequestHandler } from "express";
import { UPSTREAM } from "../core/engine/run.js";
import { HttpError, MAX_BODY_BYTES } from "../core/routes/http.js";
import { passThrough } from "../features/upstream/pass-through.js";
import type { LoadedMock } from "../node/load-mock.js";
import { type Allowed, corsHeadersOnly, embedderRefusal, refusalFor } from "./http/access.js";
import { readBody, splitUrl } from "./http/stream.js";

/** Only a JSON body can make a run of a request on an unknown path. Any other is passed on unread, whatever its size. */
function mayBeRun({ method, headers }: Request): boolean {
  const isPlain = !headers["content-encoding"] && Number(headers["content-length"] ?? 0) <= MAX_BODY_BYTES;
  return method === "POST" && isPlain && /json|urlencoded|text\/plain|^$/i.test(headers["content-type"] ?? "");
}

/** Passes each request that is not the mock's on to the upstream. */
export function upstreamRoutes({ engine, store }: LoadedMock, upstream: URL, allowed: Allowed): RequestHandler {
  const { router, requests } = engine.parts;
  return async (request, response, next) => {
    const { method, path, headers } = request;
    const isPreflight = method === "OPTIONS" && "access-control-request-method" in headers;
    const isFixturePage = path.startsWith("/ui/") && store.fixtures.has(path.slice("/ui/".length));
    // The handlers that follow refuse an untrusted page.
    if (isPreflight || isFixturePage || refusalFor(request, allowed) || router.claims({ method, path })) return next();

    await new Promise((resolve) => corsHeadersOnly(request, response, resolve));
    const refusal = embedderRefusal(request, allowed);
    if (refusal) throw refusal;
    const body = mayBeRun(request) ? await readBody(request, response) : "";
    const wantsStream = String(headers.accept).includes("text/event-stream") && body.includes('"messages"');
    if (wantsStream || router.claims({ method, path, body })) return next();

    const logged = { method, ...splitUrl(request.url), headers, body };
    const bytes = Buffer.isBuffer(request.body) ? request.body : undefined;
    try {
      requests.add(logged, await passThrough(upstream, request, response, bytes), { answeredBy: UPSTREAM });
    } catch (error) {
      // A client that has left needs no reply.
      if (!(error instanceof HttpError && response.destroyed)) throw engine.refused(logged, error);
    }
  };
}
