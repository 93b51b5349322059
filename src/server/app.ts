import cors from "cors";
import express, { type Request, type RequestHandler, type Response } from "express";
import { CONTROL_PATH } from "../core/engine/router.js";
import { originOf } from "../core/routes/http.js";
import { ROUTES } from "../core/routes/index.js";
import type { RunOrder } from "../core/threads/run-order.js";
import type { McpEndpoint } from "../features/mcp/http.js";
import { addFixturePages } from "../features/mcp/pages.js";
import { realClock } from "../node/clock.js";
import { VERSION } from "../node/files.js";
import type { LoadedMock } from "../node/load-mock.js";
import { controlRoutes, only, showConsole } from "./control.js";
import { type Allowed, anyOrigin, trustedOnly } from "./http/access.js";
import { lastHandlers } from "./http/errors.js";
import { type Listener, listen } from "./http/listen.js";
import { intendedMethod, stream } from "./http/stream.js";

export interface ServeSettings {
  port: number;
  host: string | undefined;
  allowed: Allowed;
}

const mcpCors = cors({ origin: true, credentials: true, exposedHeaders: ["Mcp-Session-Id"] });

/** Serves a mock over HTTP. The routes here exist only on a server; the engine's router decides all the others. */
export async function serveMock(mock: LoadedMock, { port, host, allowed }: ServeSettings): Promise<Listener> {
  const { engine, store, upstream, usesCredentials, log } = mock;
  const began = realClock.now();
  const guard = trustedOnly(allowed);

  let mcp: McpEndpoint | undefined;
  const handleMcp: RequestHandler = async (request, response) => {
    // The SDK takes longer to load than all the rest, so it waits for its first request.
    const { mcpEndpoint } = await import("../features/mcp/http.js");
    mcp ??= mcpEndpoint({ fixtures: () => store.fixtures, version: VERSION });
    await mcp.handle(request, response);
  };
  const health: RequestHandler = (_, response) => {
    const timestamp = new Date(realClock.date()).toISOString();
    const uptime = (realClock.now() - began) / 1000;
    response.json({ status: "ok", timestamp, uptime, sessions: mcp?.sessions ?? 0, version: VERSION });
  };

  const app = express().disable("x-powered-by").disable("etag");
  app.use(CONTROL_PATH, controlRoutes(mock, allowed));
  // A stub comes before the server's own pages, so that an app's /health or /tools can have one.
  const unlessStubbed: RequestHandler = (request, _, next) =>
    next(
      engine.parts.router.stubsFor({ method: intendedMethod(request), path: request.path }).length > 0
        ? "route"
        : undefined,
    );
  app.get("/", unlessStubbed, showConsole);
  app.route("/health").all(unlessStubbed, anyOrigin).get(health).all(only("GET"));
  if (upstream) app.use((await import("./upstream-routes.js")).upstreamRoutes(mock, upstream, allowed));
  app.all("/mcp", unlessStubbed, guard, mcpCors, handleMcp);
  if (usesCredentials) app.use(guard);
  app.use(anyOrigin);
  addFixturePages(app, () => store.fixtures, unlessStubbed);
  const answer = (request: Request, response: Response, mounted?: RunOrder): Promise<void> =>
    stream(engine, request, response, { origin: originOf(request.headers), allowed, mounted });
  // POST /orgs/:orgId/agents/:agentId/answer, …/follow-up and /agent. They are defined in core/routes/.
  for (const route of ROUTES) {
    app.post(route.paths, (request: Request<Record<string, string>>, response) =>
      answer(request, response, { route, params: { ...request.params } }),
    );
  }
  // Stubs, CopilotKit's routes, and runs on any other path.
  app.use((request, response) => answer(request, response));
  app.use(...lastHandlers(log));

  const listener = await listen(app, port, host, (message) => log("warn", message));
  return { url: listener.url, close: async () => void (await Promise.all([listener.close(), mcp?.close()])) };
}
