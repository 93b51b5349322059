import { PROTOCOL_VERSION } from "@ag-ui/core";
import { fillJson } from "../data/templates.js";
import { isTerminal, type RunEvent } from "../protocol/events.js";
import { Transcript } from "../protocol/transcript.js";
import type { Responder, RunServices } from "../responders/responder.js";
import { historyOf, type Turn } from "../routes/turn.js";
import { type StepOutput, schedule } from "../stream/timing.js";
import { words } from "../text/deltas.js";
import type { NewId } from "../text/ids.js";
import type { StepContext } from "./context.js";
import { kindOf } from "./index.js";
import type { Step } from "./types.js";
import { holds } from "./values.js";

/** Lets the check at load choose each branch, and see which step is playing. */
export interface BranchGuide {
  holds(condition: Record<string, unknown>, context: StepContext): boolean;
  enter(step: Step): void;
}

export interface RunOptions {
  turn: Turn;
  newId: NewId;
  services?: RunServices;
  guide?: BranchGuide;
  /** The resume id of each step that a later request may answer. */
  resumePoints?: ReadonlyMap<Step, { resumeId: string }>;
  needsTranscript?: boolean;
}

export function createContext({
  turn,
  newId,
  services,
  guide,
  resumePoints,
  needsTranscript,
}: RunOptions): StepContext {
  const { prompt, threadId, runId, params, state, body, continuation } = turn;
  const context: StepContext = {
    turn,
    newId,
    services,
    values: { prompt, threadId, runId, params, state, body, reply: continuation?.reply, status: continuation?.status },
    transcript: needsTranscript ? new Transcript(historyOf(turn, newId)) : undefined,
    activities: new Map(),
    stepPath: [],
    resumableId: (prefix, step) => `${newId(prefix)}_${resumePoints?.get(step)?.resumeId}`,
    deltas: guide ? (text) => [text] : words,
    holds: (condition) => (guide ? guide.holds(condition, context) : holds(condition, context.values)),
    *play(steps) {
      const entered = context.stepPath.shift();
      // The path's last step is the one that waited, and is over. Those before it are entered again.
      const start = entered ? steps.indexOf(entered) + (context.stepPath.length === 0 ? 1 : 0) : 0;
      for (const step of steps.slice(start)) {
        guide?.enter(step);
        yield* kindOf(step)?.play(step, context) ?? [];
        if (context.ending) return;
      }
    },
  };
  return context;
}

/** Puts the route's opening and closing events around what `middle` plays. */
export function* wholeRun(
  context: StepContext,
  middle: () => Iterable<StepOutput>,
  { warmUp = true, result }: { warmUp?: boolean; result?: unknown } = {},
): Generator<StepOutput> {
  const { turn, newId } = context;
  const { route, threadId, runId } = turn;
  yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  yield* route.open(turn, newId);
  if (warmUp) yield* context.play(route.warmUp.map((step) => ({ step })));

  let last: RunEvent | undefined;
  for (const output of middle()) {
    if (typeof output === "object") {
      last = output;
      context.transcript?.add(output);
    }
    yield output;
  }

  const ending = context.ending ?? { kind: "done", result: fillJson(result, context.values) ?? undefined };
  if (ending.kind === "error") yield { type: "RUN_ERROR", message: ending.message, code: ending.code };
  // An `event` step may have sent the terminal event itself.
  else if (!isTerminal(last) || context.ending) yield route.close(turn, ending);
}

/** Makes `respond` from code that plays as a step does. Its events go out as soon as they are made. */
export function respondInCode(
  play: (context: StepContext, services: RunServices) => Iterable<StepOutput>,
): Responder["respond"] {
  return (turn, { newId, services }) => {
    const context = createContext({ turn, newId, services });
    return schedule(
      wholeRun(context, () => play(context, services)),
      0,
      () => 0,
    );
  };
}
