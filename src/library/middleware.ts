import type { IncomingMessage, ServerResponse } from "node:http";
import * as z from "zod";
import { fields } from "../core/data/validation.js";
import type { Controls } from "../core/engine/controls.js";
import { checkOptions } from "../core/engine/options.js";
import { anyOrigin } from "../server/access.js";
import { refuse } from "../server/errors.js";
import { splitUrl, stream } from "../server/stream.js";
import { load, NODE_OPTIONS, type NodeOptions } from "./load.js";

export interface MiddlewareOptions extends NodeOptions {
  /** More paths that act as the agent route, such as `"/api/chat"`. */
  paths?: string[];
}

export interface MockMiddleware extends Controls {
  (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void): void;
  /** Breaks off open streams, and stops watching files. */
  close(): Promise<void>;
}

/** Under a mount point, `url` lacks the prefix and `originalUrl` has it. */
type MountedRequest = IncomingMessage & { originalUrl?: string };

const Options = fields({
  ...NODE_OPTIONS,
  paths: z.array(z.string().regex(/^\/[^?#]*$/, 'a path such as "/api/chat"')).optional(),
});

/** The mock routes inside an Express app or Vite's dev server. Other requests are passed on, unread. */
export function mockMiddleware(options: MiddlewareOptions = {}): MockMiddleware {
  checkOptions(Options, options);
  const { engine, log, runs, paused, close } = load(options);

  const handle = (request: MountedRequest, response: ServerResponse, next: () => void): void => {
    const { method = "GET", url = "/", originalUrl = url, headers } = request;
    const asked = method === "OPTIONS" ? (headers["access-control-request-method"] ?? "POST") : method;
    const paths = [splitUrl(url).path, splitUrl(originalUrl).path];
    const path = paths.find((path) => engine.parts.router.claims({ method: asked, path }));
    const answer = () => stream(engine, request, response, { path }).catch((error) => refuse(error, response, log));
    if (path === undefined) next();
    else anyOrigin(request, response, answer);
  };
  return Object.assign(handle, { runs, paused, close });
}
