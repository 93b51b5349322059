import type { IncomingMessage, ServerResponse } from "node:http";
import { fields } from "../core/data/validation.js";
import type { Controls } from "../core/engine/controls.js";
import { checkOptions } from "../core/engine/options.js";
import type { LoadedMock } from "../node/load-mock.js";
import type { LoadError } from "../node/scenario-store.js";
import { type Allowed, anyOrigin } from "../server/http/access.js";
import { refuse } from "../server/http/errors.js";
import { intendedMethod, splitUrl, stream } from "../server/http/stream.js";
import { load, NODE_OPTIONS, type NodeOptions } from "./load.js";

export interface MiddlewareOptions extends NodeOptions {}

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void) => void;

export interface MockMiddleware extends Middleware, Controls {
  /** Breaks off open streams, and stops watching files. */
  close(): Promise<void>;
}

/** @internal */
export function withoutBase(path: string, base: string): string {
  return path.startsWith(`${base}/`) ? path.slice(base.length) : path;
}

/** Answers the requests that the router claims, also under `base`, and passes the others on unread. @internal */
export function middlewareFor({ engine, store, log }: LoadedMock, allowed: Allowed, base = ""): Middleware {
  store.loaded().catch((error: LoadError) => error.lines.map((line) => log("error", line)));
  return (request: IncomingMessage & { originalUrl?: string }, response, next) => {
    // Under a mount point, `url` lacks the prefix and `originalUrl` has it.
    const { url = "/", originalUrl = url } = request;
    const paths = [splitUrl(url).path, splitUrl(originalUrl).path, withoutBase(splitUrl(url).path, base)];
    const path = paths.find((path) => engine.parts.router.claims({ method: intendedMethod(request), path }));
    const answer = (): Promise<void> =>
      stream(engine, request, response, { path, allowed }).catch((error) => refuse(error, response, log));
    if (path === undefined) next();
    else anyOrigin(request, response, answer);
  };
}

/** The mock routes inside an Express app or any other Node server. */
export function mockMiddleware(options: MiddlewareOptions = {}): MockMiddleware {
  checkOptions(fields(NODE_OPTIONS), options);
  const mock = load(options);
  return Object.assign(middlewareFor(mock, mock.allowed), mock.controls, { close: mock.close });
}
