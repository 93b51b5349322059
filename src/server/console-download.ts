import type { Engine } from "../core/engine/engine.js";
import type { Run } from "../core/engine/run.js";
import { appRequestOf } from "../core/fixtures/app-requests.js";
import type { RecordedTurn } from "../core/recordings/format.js";
import { HttpError } from "../core/routes/http.js";
import { ROUTES } from "../core/routes/index.js";
import { readTriggers } from "../core/scenarios/triggers.js";
import { freshIds } from "../core/text/ids.js";

/** The whole turn that a run is a part of: its question's run, and those that brought tool results and resumes. */
export function turnAround(engine: Engine, chosen: Run): RecordedTurn {
  const thread = engine.parts.journal.list(chosen.threadId).flatMap((run) => {
    const turn = run.request && ROUTES.find(({ name }) => name === run.route)?.read(run.request, {}, freshIds);
    if (!turn) return [];
    // A failed attempt that was retried is left out of the recording.
    const counts = run.id === chosen.id || (run.status === "finished" && appRequestOf(turn) === undefined);
    return counts ? [{ run, turn }] : [];
  });
  const at = thread.findIndex(({ run }) => run.id === chosen.id);
  const start = thread.findLastIndex(({ turn }, index) => index <= at && !turn.continuation);
  const end = thread.findIndex(({ turn }, index) => index > at && !turn.continuation);
  const first = thread[start]?.turn;
  const runs = thread.slice(start, end === -1 ? undefined : end).map(({ run }) => run);
  if (!first || runs.some(({ id }) => engine.parts.journal.find(id)?.truncated)) {
    const message = "The journal does not hold the whole of this turn, so it cannot be saved. Use agui-mock record.";
    throw new HttpError(409, "turn_not_whole", message);
  }
  const { prompt } = readTriggers(first.prompt, engine.settings.scenarios());
  return { route: chosen.route, prompt, events: runs.flatMap(({ events }) => events) };
}
