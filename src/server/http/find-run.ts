import type { Request } from "express";
import type { Engine } from "../../core/engine/engine.js";
import type { Run } from "../../core/engine/run.js";
import { HttpError } from "../../core/routes/http.js";
import { show } from "../../core/text/messages.js";

/** The run that a route's `:id` names. */
export function runOf({ parts }: Engine, { params }: Request): Run {
  const run = parts.journal.find(String(params.id));
  if (run) return run;
  throw new HttpError(404, "unknown_run", `There is no run ${show(params.id)}. GET /__mock/runs lists their ids.`);
}
