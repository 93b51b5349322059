import express, { type ErrorRequestHandler, type Express } from "express";
import { misdirected } from "../core/routes/index.js";
import { type Allowed, anyOrigin, trustedOnly } from "./access.js";
import { controlRoutes, only } from "./control.js";
import type { LoadedMock } from "./mock.js";
import { VERSION } from "./package.js";
import { refuse } from "./refuse.js";
import { stream } from "./stream.js";

export function createApp({ engine, log }: LoadedMock, allowed: Allowed): Express {
  const began = performance.now();
  const app = express().disable("x-powered-by").disable("etag");

  app.use("/__mock", trustedOnly(allowed), anyOrigin, controlRoutes(engine));
  app.use(anyOrigin);
  app
    .route("/health")
    .get((_, response) => {
      const uptime = (performance.now() - began) / 1000;
      response.json({ status: "ok", timestamp: new Date().toISOString(), uptime, sessions: 0, version: VERSION });
    })
    .all(only("GET"));
  app.use((request, response) => {
    if (request.method !== "POST") throw misdirected(request.method, request.path);
    return stream(engine, request, response);
  });

  const onError: ErrorRequestHandler = (error, _request, response, _next) => refuse(error, response, log);
  return app.use(onError);
}
