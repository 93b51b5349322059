import { PROTOCOL_VERSION } from "@ag-ui/core";
import { fillJson, holds } from "../data/templates.js";
import { isTerminal, type RunEvent } from "../protocol/events.js";
import { Transcript } from "../protocol/transcript.js";
import { historyOf, type Turn } from "../routes/turn.js";
import type { Scenario } from "../scenarios/scenario.js";
import { words } from "../text/deltas.js";
import type { NewId } from "../text/ids.js";
import type { RunServices, StepContext, StepOutput } from "./context.js";
import { kindOf } from "./index.js";
import type { Step } from "./types.js";

/** Lets the check at load steer through every branch, and see which step sent an event. */
export interface Rehearsal {
  holds(condition: Record<string, unknown>, context: StepContext): boolean;
  enter(step: Step): void;
}

export interface Performance {
  scenario: Scenario;
  turn: Turn;
  newId: NewId;
  /** For a run that continues: the way to the step that waited. */
  stepPath?: Step[];
  services?: RunServices;
  rehearsal?: Rehearsal;
}

/** The events and silences of one whole run, made as they are needed. */
export function* play(performance: Performance): Generator<StepOutput> {
  const { scenario, turn, newId } = performance;
  const { route, threadId, runId } = turn;
  const context = createStage(performance);

  yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  yield* route.open(turn, newId);
  if (!scenario.uses.has("step") && !("error" in (scenario.steps[0] ?? {}))) {
    yield* context.play(route.warmUp.map((step) => ({ step })));
  }
  context.stepPath.push(...(performance.stepPath ?? []));

  let last: RunEvent | undefined;
  for (const output of scenario.perform?.(context) ?? context.play(scenario.steps)) {
    if (typeof output === "object") {
      last = output;
      context.transcript?.add(output);
    }
    yield output;
  }

  const ending = context.ending ?? { kind: "done", result: fillJson(scenario.result, context.values) ?? undefined };
  if (ending.kind === "error") yield { type: "RUN_ERROR", message: ending.message, code: ending.code };
  // An `event` step may have ended the run in its own words.
  else if (!isTerminal(last) || context.ending) yield route.close(turn, ending);
}

/** Some of a scenario's steps, without the run around them. */
export function playSteps(performance: Performance, steps: Step[]): Iterable<StepOutput> {
  return createStage(performance).play(steps);
}

function createStage({ scenario, turn, newId, services, rehearsal }: Performance): StepContext {
  const { prompt, threadId, runId, params, state, body, continuation } = turn;
  const context: StepContext = {
    turn,
    newId,
    services,
    values: { prompt, threadId, runId, params, state, body, reply: continuation?.reply, status: continuation?.status },
    transcript: scenario.uses.has("messages") ? new Transcript(historyOf(turn, newId)) : undefined,
    activities: new Map(),
    stepPath: [],
    bookmark: (prefix, step) => `${newId(prefix)}_${scenario.bookmarks.get(step)?.mark}`,
    deltas: rehearsal ? (text) => [text] : words,
    holds: (condition) => (rehearsal ? rehearsal.holds(condition, context) : holds(condition, context.values)),
    *play(steps) {
      const entered = context.stepPath.shift();
      // The trail's last step is the one that waited, and is over. Those before it are entered again.
      const start = entered ? steps.indexOf(entered) + (context.stepPath.length === 0 ? 1 : 0) : 0;
      for (const step of steps.slice(start)) {
        rehearsal?.enter(step);
        yield* kindOf(step)?.play(step, context) ?? [];
        if (context.ending) return;
      }
    },
  };
  return context;
}
