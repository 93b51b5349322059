import { createHash } from "node:crypto";
import { type Request, type RequestHandler, Router } from "express";
import { CONTROL_PATH } from "../../core/engine/router.js";
import { showFault } from "../../core/faults/parse.js";
import { fixtureTools, unknownTool } from "../../core/fixtures/tools.js";
import { HttpError, originOf, parseBody } from "../../core/routes/http.js";
import type { LoadedMock } from "../../node/load-mock.js";
import type { Allowed } from "../http/access.js";
import { lastHandlers } from "../http/errors.js";
import { runOf } from "../http/find-run.js";
import { readBody } from "../http/stream.js";
import { catalogueOf, type Overview, previewOf, requestLineOf, runLineOf } from "./data.js";
import { watchDeclaredTools } from "./declared-tools.js";
import { sendThread, sendTurn } from "./download.js";
import { saveAnswer } from "./new-answer.js";
import { consoleFile } from "./page.js";

/**
 * The page polls, because a held connection would use up one of the six that a browser gives to a host.
 * `?seen=` holds the version of the answer that the page has, and gets a 204 if nothing has changed.
 */
function polled(read: (request: Request) => unknown): RequestHandler {
  return (request, response) => {
    const json = JSON.stringify(read(request));
    const version = createHash("sha256").update(json).digest("hex").slice(0, 16);
    if (request.query.seen === version) response.status(204).end();
    else response.type("json").send(`{"version":"${version}","data":${json}}`);
  };
}

/** The fixtures' pages are under the control routes too, which is their only place inside Vite. */
function pagesAt({ headers }: Request): string | undefined {
  const origin = originOf(headers);
  return origin && origin + CONTROL_PATH;
}

/** Private to the console, at /__mock/console: they may change in any release. */
export function consoleRoutes({ engine, store, upstream, log }: LoadedMock, allowed: Allowed): Router {
  const declaredTools = watchDeclaredTools(engine.parts.journal);

  function overview(): Overview {
    // Reading this scans for changed files, which brings the problems up to date.
    void store.scenarios;
    return {
      runs: engine.parts.journal.summaries().map(runLineOf),
      requests: engine.parts.requests.entries.map(requestLineOf),
      dropped: engine.parts.journal.dropped,
      next: engine.parts.next.override,
      standingFaults: engine.settings.faults.map(showFault),
      problems: store.problems,
    };
  }

  function preview(request: Request): unknown {
    const name = String(request.params.name);
    const fixture = store.fixtures.get(name);
    if (!fixture) throw new HttpError(404, "unknown_fixture", unknownTool(name, store.fixtures));
    return previewOf(fixture, pagesAt(request));
  }

  return Router()
    .get("/overview", polled(overview))
    .get(
      "/catalogue",
      polled(() => catalogueOf(engine.settings, store.fixtures, declaredTools(), upstream)),
    )
    .post("/answers", async (request, response) => {
      response.status(201).json(saveAnswer(request, parseBody(await readBody(request, response)), store, allowed));
    })
    .get("/fixtures/:name", polled(preview))
    .post("/fixtures/:name", async (request, response) => {
      const args = parseBody(await readBody(request, response));
      response.json(fixtureTools(store.fixtures).call(request.params.name, args, pagesAt(request)).result);
    })
    .get("/requests/:id", (request, response) => {
      const entry = engine.parts.requests.entries.find(({ id }) => id === request.params.id);
      if (!entry) throw new HttpError(404, "unknown_request", "This request is no longer in the journal.");
      response.json(entry);
    })
    .get("/runs/:id", (request, response) => {
      // With `?from=`, the page has the body and that many events already.
      const { from } = request.query;
      const run = runOf(engine, request);
      const times = engine.parts.journal.timesOf(run.id).slice(Number(from ?? 0));
      const rest = from !== undefined && { request: null, events: run.events.slice(Number(from)) };
      response.json({ ...run, ...rest, times });
    })
    .get("/runs/:id/recording", (request, response) => sendTurn(engine, runOf(engine, request), response))
    .get("/runs/:id/thread", (request, response) => sendThread(engine, runOf(engine, request), response))
    .get("/app-host.js", async (_, response) => void response.type("js").send(await consoleFile("app-host.js")))
    .use(...lastHandlers(log));
}
