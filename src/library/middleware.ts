import type { IncomingMessage, ServerResponse } from "node:http";
import * as z from "zod";
import { fields } from "../core/data/validation.js";
import type { Controls } from "../core/engine/controls.js";
import { checkOptions } from "../core/engine/options.js";
import { agentRoute } from "../core/routes/agent.js";
import { routeAt } from "../core/routes/index.js";
import { anyOrigin } from "../server/access.js";
import { refuse } from "../server/errors.js";
import { splitUrl, stream } from "../server/stream.js";
import { load, NODE_OPTIONS } from "./load.js";
import type { NodeOptions } from "./options.js";

export interface MiddlewareOptions extends NodeOptions {
  /** More paths that act as the agent route, such as `"/api/chat"`. */
  paths?: string[];
}

export interface MockMiddleware extends Controls {
  (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void): void;
  /** Breaks off open streams, and stops watching files. */
  close(): Promise<void>;
}

const Options = fields({
  ...NODE_OPTIONS,
  paths: z.array(z.string().regex(/^\/[^?#]*$/, 'a path such as "/api/chat"')).optional(),
});

function pathOf(url: string): string {
  return splitUrl(url).path.replace(/(?<=.)\/$/, "");
}

/** The mock routes inside an Express app or Vite's dev server. Other requests are passed on, unread. */
export function mockMiddleware(options: MiddlewareOptions = {}): MockMiddleware {
  checkOptions(Options, options);
  const { engine, log, runs, paused, close } = load(options);
  const paths = new Set(options.paths?.map(pathOf));

  const handle = (
    request: IncomingMessage & { originalUrl?: string },
    response: ServerResponse,
    next: () => void,
  ): void => {
    // Under a mount point, `url` lacks the prefix and `originalUrl` has it.
    const { method, url = "/", originalUrl = url } = request;
    const route =
      routeAt(pathOf(url)) ?? (paths.has(pathOf(url)) || paths.has(pathOf(originalUrl)) ? agentRoute : undefined);
    if (!route || (method !== "POST" && method !== "OPTIONS")) next();
    else
      anyOrigin(request, response, () =>
        stream(engine, request, response, { route }).catch((error) => refuse(error, response, log)),
      );
  };
  return Object.assign(handle, { runs, paused, close });
}
