import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler } from "express";
import { misdirected } from "../core/routes/index.js";
import { type Allowed, anyOrigin, isHost, trustedOnly } from "./access.js";
import { controlRoutes, only } from "./control.js";
import { fixturePages } from "./fixture-pages.js";
import type { LoadedMock } from "./mock.js";
import { VERSION } from "./package.js";
import { refuse } from "./refuse.js";
import { stream } from "./stream.js";

function except(path: string, handler: RequestHandler): RequestHandler {
  return (request, response, next) => (request.path === path ? next() : handler(request, response, next));
}

/** The address by which the client reached the mock, which may not be the one that it listens on. */
function originOf({ headers: { host = "" } }: Request): string | undefined {
  return isHost(host) ? `http://${host}` : undefined;
}

export function createApp({ engine, shelf, mcp, spends, log }: LoadedMock, allowed: Allowed): Express {
  const began = performance.now();
  const app = express().disable("x-powered-by").disable("etag");

  app.use("/__mock", trustedOnly(allowed), anyOrigin, controlRoutes(engine));
  app.all("/mcp", trustedOnly(allowed), ...mcp.handlers);
  if (spends) app.use(except("/health", trustedOnly(allowed)));
  app.use(
    anyOrigin,
    fixturePages(() => shelf.fixtures),
  );
  app
    .route("/health")
    .get((_, response) => {
      const uptime = (performance.now() - began) / 1000;
      response.json({
        status: "ok",
        timestamp: new Date().toISOString(),
        uptime,
        sessions: mcp.sessions(),
        version: VERSION,
      });
    })
    .all(only("GET"));
  app.use((request, response) => {
    if (request.method !== "POST") throw misdirected(request.method, request.path);
    return stream(engine, request, response, { origin: originOf(request) });
  });

  const onError: ErrorRequestHandler = (error, _request, response, _next) => refuse(error, response, log);
  return app.use(onError);
}
