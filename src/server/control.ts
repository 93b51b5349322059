import express, { type Request, type RequestHandler, type Router } from "express";
import * as z from "zod";
import { fields, show } from "../core/data/validation.js";
import type { Engine } from "../core/engine/engine.js";
import { MOCK_OPTIONS } from "../core/engine/options.js";
import type { Run } from "../core/engine/run.js";
import { listFaults } from "../core/faults/index.js";
import { parseBody, readFields } from "../core/routes/body.js";
import { HttpError } from "../core/routes/http.js";
import { noSuchRoute, wrongMethod } from "../core/routes/index.js";
import { listScenarios } from "../core/scenarios/scenario-index.js";
import { nextRound } from "../node/clock.js";
import { readBody, splitUrl } from "./stream.js";

const Next = fields({
  scenario: z.string().optional(),
  faults: MOCK_OPTIONS.faults,
});

/** The last handler of a route. */
export function only(...allowed: string[]): RequestHandler {
  return (request) => {
    throw wrongMethod(request.method, request.baseUrl + request.path, allowed);
  };
}

export function runOf({ journal }: Engine, { params }: Request): Run {
  const run = journal.find(String(params.id));
  if (run) return run;
  throw new HttpError(404, "unknown_run", `There is no run ${show(params.id)}. GET /__mock/runs lists their ids.`);
}

/** The journal and the controls, to be mounted at /__mock. */
export function controlRoutes(engine: Engine, forConsole: RequestHandler): Router {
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
      await engine.writer(id)?.[action]();
      // Lets a run that has sent its last event end, so that the reply says so.
      await nextRound();
      response.json(engine.journal.find(id) ?? { id });
    };

  router.use((_, response, next) => {
    response.set({ "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" });
    next();
  });
  router.use("/console", forConsole);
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
      (request, response) =>
        void response.json(engine.journal.list(splitUrl(request.url).query.get("threadId") ?? undefined)),
    )
    .delete((_, response) => {
      engine.clear();
      response.status(204).end();
    })
    .all(only("GET", "DELETE"));
  router
    .route("/runs/:id")
    .get((request, response) => void response.json(runOf(engine, request)))
    .all(only("GET"));
  router.route("/runs/:id/step").post(release("step")).all(only("POST"));
  router.route("/runs/:id/resume").post(release("resume")).all(only("POST"));
  router
    .route("/next")
    .get((_, response) => void response.json(engine.next))
    .put(async (request, response) => {
      const body = parseBody(await readBody(request, response));
      engine.setNext(readFields(Next, body, '{"scenario": "weather", "faults": "slow drop"}'));
      response.json(engine.next);
    })
    .delete((_, response) => {
      engine.setNext({});
      response.status(204).end();
    })
    .all(only("GET", "PUT", "DELETE"));
  router.use((request) => {
    throw noSuchRoute(request.method, request.baseUrl + request.path);
  });
  return router;
}
