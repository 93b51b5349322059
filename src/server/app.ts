import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { noSuchRoute } from "../core/routes/index.js";
import { fixturePages } from "../features/mcp/pages.js";
import { realClock } from "../node/clock.js";
import type { LoadedMock } from "../node/load-mock.js";
import { VERSION } from "../node/package.js";
import { type Allowed, anyOrigin, originOf, trustedOnly } from "./access.js";
import { controlRoutes, only } from "./control.js";
import { refuse } from "./errors.js";
import { stream } from "./stream.js";

function except(path: string, handler: RequestHandler): RequestHandler {
  return (request, response, next) => (request.path === path ? next() : handler(request, response, next));
}

/** The console's code loads when it is first opened. */
function consoleOnDemand(mock: LoadedMock): RequestHandler {
  let routes: Promise<RequestHandler> | undefined;
  return async (request, response, next) => {
    routes ??= import("./console-routes.js").then(({ consoleRoutes }) => consoleRoutes(mock));
    (await routes)(request, response, next);
  };
}

export function createApp(mock: LoadedMock, allowed: Allowed): Express {
  const { engine, store, mcp, usesCredentials, log } = mock;
  const began = realClock.now();
  const app = express().disable("x-powered-by").disable("etag");

  app.use("/__mock", trustedOnly(allowed), anyOrigin, controlRoutes(engine, consoleOnDemand(mock)));
  app.get("/", async (_, response) => (await import("./console-page.js")).sendConsole(response));
  app.all("/mcp", trustedOnly(allowed), ...mcp.handlers);
  if (usesCredentials) app.use(except("/health", trustedOnly(allowed)));
  app.use(anyOrigin);
  app
    .route("/health")
    .get((_, response) => {
      const uptime = (realClock.now() - began) / 1000;
      response.json({
        status: "ok",
        timestamp: new Date(realClock.date()).toISOString(),
        uptime,
        sessions: mcp.sessions(),
        version: VERSION,
      });
    })
    .all(only("GET"));
  app.use((request, response, next) =>
    request.method === "POST" ? stream(engine, request, response, { origin: originOf(request.headers) }) : next(),
  );
  app.use(fixturePages(() => store.fixtures));
  app.use((request) => {
    throw noSuchRoute(request.method, request.path);
  });

  const onError: ErrorRequestHandler = (error, _request, response, _next) => refuse(error, response, log);
  return app.use(onError);
}
