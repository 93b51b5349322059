import { PROTOCOL_VERSION } from "@ag-ui/core";
import { fillJson, holds } from "../data/templates.js";
import { isTerminal, type RunEvent } from "../protocol/events.js";
import { Transcript } from "../protocol/transcript.js";
import { historyOf, type Turn } from "../routes/turn.js";
import type { Scenario } from "../scenarios/scenario.js";
import { words } from "../text/deltas.js";
import type { NewId } from "../text/ids.js";
import type { Beat, Outside, Stage } from "./context.js";
import { kindOf } from "./index.js";
import type { Step } from "./types.js";

/** Lets the check at load steer through every branch, and see which step sent an event. */
export interface Rehearsal {
  holds(condition: Record<string, unknown>, stage: Stage): boolean;
  enter(step: Step): void;
}

export interface Performance {
  scenario: Scenario;
  turn: Turn;
  newId: NewId;
  /** For a run that continues: the way to the step that waited. */
  trail?: Step[];
  outside?: Outside;
  rehearsal?: Rehearsal;
}

/** The events and silences of one whole run, made as they are needed. */
export function* play(performance: Performance): Generator<Beat> {
  const { scenario, turn, newId } = performance;
  const { route, threadId, runId } = turn;
  const stage = createStage(performance);

  yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  yield* route.open(turn, newId);
  if (!scenario.uses.has("step") && !("error" in (scenario.steps[0] ?? {}))) {
    yield* stage.play(route.warmUp.map((step) => ({ step })));
  }
  stage.trail.push(...(performance.trail ?? []));

  let last: RunEvent | undefined;
  for (const beat of scenario.perform?.(stage) ?? stage.play(scenario.steps)) {
    if (typeof beat === "object") {
      last = beat;
      stage.transcript?.add(beat);
    }
    yield beat;
  }

  const ending = stage.ending ?? { kind: "done", result: fillJson(scenario.result, stage.values) ?? undefined };
  if (ending.kind === "error") yield { type: "RUN_ERROR", message: ending.message, code: ending.code };
  // An `event` step may have ended the run in its own words.
  else if (!isTerminal(last) || stage.ending) yield route.close(turn, ending);
}

/** Some of a scenario's steps, without the run around them. */
export function playSteps(performance: Performance, steps: Step[]): Iterable<Beat> {
  return createStage(performance).play(steps);
}

function createStage({ scenario, turn, newId, outside, rehearsal }: Performance): Stage {
  const { prompt, threadId, runId, params, state, body, continuation } = turn;
  const stage: Stage = {
    turn,
    newId,
    outside,
    values: { prompt, threadId, runId, params, state, body, reply: continuation?.reply, status: continuation?.status },
    transcript: scenario.uses.has("messages") ? new Transcript(historyOf(turn, newId)) : undefined,
    activities: new Map(),
    trail: [],
    bookmark: (prefix, step) => `${newId(prefix)}_${scenario.bookmarks.get(step)?.mark}`,
    deltas: rehearsal ? (text) => [text] : words,
    holds: (condition) => (rehearsal ? rehearsal.holds(condition, stage) : holds(condition, stage.values)),
    *play(steps) {
      const entered = stage.trail.shift();
      // The trail's last step is the one that waited, and is over. Those before it are entered again.
      const start = entered ? steps.indexOf(entered) + (stage.trail.length === 0 ? 1 : 0) : 0;
      for (const step of steps.slice(start)) {
        rehearsal?.enter(step);
        yield* kindOf(step)?.play(step, stage) ?? [];
        if (stage.ending) return;
      }
    },
  };
  return stage;
}
