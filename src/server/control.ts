import express, { type RequestHandler, type Router } from "express";
import { NextFields } from "../core/engine/options.js";
import { listFaults } from "../core/faults/index.js";
import { HttpError, parseBody, readFields, wrongMethod } from "../core/routes/http.js";
import { listScenarios } from "../core/scenarios/scenario-index.js";
import { addFixturePages } from "../features/mcp/pages.js";
import { nextRound } from "../node/clock.js";
import type { LoadedMock } from "../node/load-mock.js";
import { type Allowed, anyOrigin, trustedOnly } from "./http/access.js";
import { lastHandlers } from "./http/errors.js";
import { runOf } from "./http/find-run.js";
import { readBody, splitUrl } from "./http/stream.js";

/** The last handler of a route. */
export function only(...allowed: string[]): RequestHandler {
  return (request) => {
    throw wrongMethod(request.method, request.baseUrl + request.path, allowed);
  };
}

export const showConsole: RequestHandler = async (_, response) =>
  (await import("./console/page.js")).sendConsole(response);

/** The console's code loads when it is first opened. */
function consoleOnDemand(mock: LoadedMock, allowed: Allowed): RequestHandler {
  let routes: Promise<RequestHandler> | undefined;
  return async (request, response, next) => {
    routes ??= import("./console/routes.js").then(({ consoleRoutes }) => consoleRoutes(mock, allowed));
    (await routes)(request, response, next);
  };
}

/** The console, the journal and the controls, to be mounted at /__mock. */
export function controlRoutes(mock: LoadedMock, allowed: Allowed): Router {
  const { engine, log } = mock;
  const { journal, requests, runs, next } = engine.parts;
  const router = express.Router();

  const release =
    (action: "step" | "resume"): RequestHandler =>
    async (request, response) => {
      const { id, status } = runOf(engine, request);
      if (status !== "paused") {
        throw new HttpError(
          409,
          "not_paused",
          `The run ${id} is ${status}, not paused. Add #pause to a prompt to hold its run.`,
        );
      }
      await runs.writerOf(id)?.[action]();
      // Lets a run that has sent its last event end, so that the reply says so.
      await nextRound();
      response.json(journal.find(id) ?? { id });
    };

  router.get("/", showConsole);
  router.use(trustedOnly(allowed), anyOrigin, (_, response, goOn) => {
    response.set({ "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" });
    goOn();
  });
  router.use("/console", consoleOnDemand(mock, allowed));
  router
    .route("/scenarios")
    .get((_, response) => void response.json(listScenarios(engine.settings.scenarios())))
    .all(only("GET"));
  router
    .route("/triggers")
    .get((_, response) => void response.json(listFaults()))
    .all(only("GET"));
  router
    .route("/runs")
    .get(
      (request, response) => void response.json(journal.list(splitUrl(request.url).query.get("threadId") ?? undefined)),
    )
    .delete((_, response) => {
      engine.forget();
      response.status(204).end();
    })
    .all(only("GET", "DELETE"));
  router
    .route("/requests")
    .get((_, response) => void response.json(requests.list()))
    .all(only("GET"));
  router
    .route("/runs/:id")
    .get((request, response) => void response.json(runOf(engine, request)))
    .all(only("GET"));
  router.route("/runs/:id/step").post(release("step")).all(only("POST"));
  router.route("/runs/:id/resume").post(release("resume")).all(only("POST"));
  router
    .route("/next")
    .get((_, response) => void response.json(next.override))
    .put(async (request, response) => {
      const body = parseBody(await readBody(request, response));
      next.set(readFields(NextFields, body, '{"scenario": "weather", "faults": "slow drop"}'));
      response.json(next.override);
    })
    .delete((_, response) => {
      next.set({});
      response.status(204).end();
    })
    .all(only("GET", "PUT", "DELETE"));
  // Inside Vite, /ui belongs to the app, so the console finds the fixtures' pages here.
  addFixturePages(router, () => mock.store.fixtures);
  return router.use(...lastHandlers(log));
}
