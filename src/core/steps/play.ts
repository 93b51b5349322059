import { PROTOCOL_VERSION, type TokenUsage } from "@ag-ui/core";
import type * as z from "zod";
import { resumableId } from "../conversation/resume-ids.js";
import { writtenPlaceholders } from "../data/templates.js";
import { isTerminal, type RunEvent } from "../protocol/events.js";
import { Transcript } from "../protocol/transcript.js";
import type { Responder, RunServices } from "../responders/responder.js";
import { visibleHeaders } from "../routes/http.js";
import { historyOf, type Turn } from "../routes/turn.js";
import { ReplyInstead, type StepOutput, schedule } from "../stream/timing.js";
import { words } from "../text/deltas.js";
import type { NewId } from "../text/ids.js";
import { patternTrier } from "../text/patterns.js";
import { type Citations, citationsEvent } from "./citations.js";
import { type Condition, scenarioHolds } from "./conditions.js";
import { type StepContext, WorkSkipped } from "./context.js";
import { kindOf } from "./index.js";
import { createFiller } from "./placeholders.js";
import type { Step } from "./types.js";
import { valuesOf } from "./values.js";

const MOST_WARNINGS = 20;

/** The code of the error that an `http` step gives when the stream has begun. */
export const HTTP_TOO_LATE = "HTTP_STEP_TOO_LATE";

/** Lets the check at load choose each branch, and see which step is playing. */
export interface BranchGuide {
  holds(condition: Condition, context: StepContext): boolean;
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
  seed?: number;
  /** Set for steps that code has made, which may have the request's own text in them. */
  quotesRequest?: boolean;
}

export function createContext(options: RunOptions): StepContext {
  const { turn, newId, seed, services, guide, resumePoints, needsTranscript, quotesRequest } = options;
  const values = valuesOf(turn);
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (warned.has(message) || warned.size >= MOST_WARNINGS) return;
    warned.add(message);
    services?.warn(message);
  };
  const quoted = quotesRequest ? writtenPlaceholders([turn.body, values.query, values.headers]) : undefined;
  const fill = createFiller(values, {
    warn,
    showsHeader: (name) => !(name in turn.request.headers) || name in visibleHeaders(turn.request, turn.shownHeaders),
    isQuoted: quoted && ((written) => quoted.has(written)),
  });
  const tester = { fill, warn, tryPatterns: patternTrier(services?.timeLimit) };
  const context: StepContext = {
    ...{ turn, newId, seed, services, values, fill, warn },
    transcript: needsTranscript ? new Transcript(historyOf(turn, newId)) : undefined,
    activities: new Map(),
    stepPath: [],
    subagents: [],
    resumableId: (prefix, step, note) =>
      resumableId(newId(prefix), context.subagents, note, resumePoints?.get(step)?.resumeId),
    isAnswerable: (step) => resumePoints?.has(step) ?? false,
    deltas: guide ? (text) => [text] : words,
    holds: (condition) =>
      guide
        ? guide.holds(condition, context)
        : scenarioHolds(condition, { ...values, messages: turn.messages }, tester),
    *play(steps) {
      const entered = context.stepPath.shift();
      // The path's last step is the one that waited, and is over. Those before it are entered again.
      const start = entered ? steps.indexOf(entered) + (context.stepPath.length === 0 ? 1 : 0) : 0;
      if (entered && context.stepPath.length === 0) yield* kindOf(entered)?.resume?.(entered, context) ?? [];
      for (const step of context.ending ? [] : steps.slice(start)) {
        guide?.enter(step);
        try {
          yield* kindOf(step)?.play(step, context) ?? [];
        } catch (error) {
          if (!(error instanceof WorkSkipped)) throw error;
        }
        if (context.ending) return;
      }
    },
  };
  return context;
}

/** What a scenario says of its runs besides its steps. */
export interface Surroundings {
  warmUp?: boolean;
  header?: Record<string, unknown>;
  citations?: z.output<typeof Citations>;
  result?: unknown;
  usage?: TokenUsage[];
}

/** Puts the route's opening and closing events around what `middle` plays. */
export function* wholeRun(
  context: StepContext,
  middle: () => Iterable<StepOutput>,
  { warmUp = true, header = {}, citations, result, usage }: Surroundings = {},
): Generator<StepOutput> {
  const { turn, newId } = context;
  const { route, threadId, runId } = turn;
  yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  if (route.header)
    yield { type: "CUSTOM", name: "header", value: route.header(turn, context.fill.json(header), newId) };
  if (warmUp) yield* context.play(route.warmUp.map((step) => ({ step })));

  let last: RunEvent | undefined;
  let hasBegun = false;
  for (const output of middle()) {
    hasBegun = true;
    if (typeof output === "object") {
      last = output;
      context.transcript?.add(output);
    }
    yield output;
  }

  const ending = context.ending ?? { kind: "done", result: context.fill.json(result) ?? undefined };
  if (citations && ending.kind === "done" && !isTerminal(last)) yield citationsEvent(context.fill.strings(citations));
  if (ending.kind === "http") {
    // The opening events are still in their first batch, so nothing has been sent.
    if (!hasBegun) throw new ReplyInstead(ending.reply);
    const message =
      'An "http" step must be the first step to run, because it replaces the stream. Move it up, or use "error".';
    yield { type: "RUN_ERROR", message, code: HTTP_TOO_LATE };
  } else if (ending.kind === "error") yield { type: "RUN_ERROR", message: ending.message, code: ending.code, usage };
  // An `event` step may have sent the terminal event itself.
  else if (!isTerminal(last) || context.ending) yield Object.assign(route.close(turn, ending), usage && { usage });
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
