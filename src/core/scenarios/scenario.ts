import type { Problem } from "../data/problem.js";
import { parseFaults } from "../faults/parse.js";
import { matchesType } from "../faults/places.js";
import type { RunEvent } from "../protocol/events.js";
import type { Responder, RunContext } from "../responders/responder.js";
import type { Turn } from "../routes/turn.js";
import { allSteps, kindOf } from "../steps/index.js";
import { createContext, type RunOptions, wholeRun } from "../steps/play.js";
import type { Step } from "../steps/types.js";
import { type EventStream, ReplyInstead, type StepOutput, schedule } from "../stream/timing.js";
import { milliseconds } from "../text/duration.js";
import { fingerprint, type NewId, seededRandom } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import { reasonOf, show, stackOf } from "../text/messages.js";
import type { Place } from "./recorded-place.js";
import { findResumePath } from "./resume-path.js";
import type { CheckedDefinition } from "./schema.js";

/** One file in a responses folder, or one given in code: a responder, with what picks it. */
export interface Scenario extends Responder, Pick<CheckedDefinition, "description" | "example" | "when"> {
  /** Where it came from, for messages. */
  source: string;
  /** A request that answers an id with one of these endings continues this scenario. */
  resumeIds: string[];
  /** For a scenario in code: calls its function, and checks the steps that it gives. */
  scriptFor?(turn: Turn): Promise<Script>;
  /** Its steps. A recording has none, and neither has a function. */
  script?: Script;
  /** For a recording: the whole prompt that picks it, folded, and where that was asked. */
  recorded?: Place & { prompt: string; hasFaults?: boolean };
}

/** A scenario unless there is an error among the problems. */
export interface ScenarioReading {
  scenario?: Scenario;
  problems: Problem[];
}

/** A valid definition, with what each run would otherwise work out again. */
export interface Script {
  definition: CheckedDefinition;
  /** The kinds of step in it, at any depth. */
  kinds: Set<string>;
  /** For each step that a later request may answer: its resume id, and the steps that lead to it. */
  resumePoints: Map<Step, { resumeId: string; stepPath: Step[] }>;
}

/** `suffix` goes at the end of each resume id. */
export function compile(name: string, definition: CheckedDefinition, suffix = ""): Script {
  const script: Script = { definition, kinds: new Set(), resumePoints: new Map() };
  for (const { step, path, stepPath, isFollowed } of allSteps(definition)) {
    const kind = kindOf(step);
    if (kind) script.kinds.add(kind.name);
    // With a label such as the tool's name in it, an edit that moves the steps gives an unknown id and not a wrong place.
    const label = kind?.resumeLabel?.(step, isFollowed);
    if (label === undefined) continue;
    script.resumePoints.set(step, {
      resumeId: fingerprint(JSON.stringify([fold(name), path, label])) + suffix,
      stepPath,
    });
  }
  return script;
}

/** One run of a script. `stepPath` leads to the step that waited, when the run continues an earlier one. */
export function runScenario(script: Script, options: RunOptions, stepPath: Step[] = []): Iterable<StepOutput> {
  const { definition, kinds, resumePoints } = script;
  const { steps, header, citations, result } = definition;
  const usage = definition.usage && [definition.usage].flat();
  const context = createContext({ ...options, resumePoints, needsTranscript: kinds.has("messages") });
  const play = (): Iterable<StepOutput> => {
    context.stepPath.push(...stepPath);
    return context.play(steps);
  };
  return wholeRun(context, play, { header, citations, result, usage, warmUp: takesWarmUp(script) });
}

/** Whether the route's own steps come first. They do not if the scenario has steps of its own, or fails at once. */
function takesWarmUp({ kinds, definition }: Script): boolean {
  return !kinds.has("step") && !("error" in (definition.steps[0] ?? {}));
}

/** The names of the steps that a scenario may send on a route, or undefined if only a run can tell. */
export function stepNamesOf({ script }: Scenario, route: Turn["route"]): string[] | undefined {
  if (!script || script.kinds.has("event")) return undefined;
  const names = [...allSteps(script.definition)].flatMap(({ step }) => ("step" in step ? step.step : []));
  if (names.some((name) => name.includes("{{"))) return undefined;
  return takesWarmUp(script) ? route.warmUp : names;
}

export const SCENARIO_FAILED = "SCENARIO_FAILED";

/** Ends a run in which a scenario's own code has thrown. */
export function failureOf(name: string, error: unknown, { services }: RunContext): RunEvent {
  const message = `The scenario ${show(name)} failed: ${reasonOf(error)}`;
  services.logError(Object.assign(new Error(message), { stack: stackOf(error) }));
  return { type: "RUN_ERROR", message, code: SCENARIO_FAILED };
}

/** The timed events with which a script answers a turn. */
export function playScript(
  name: string,
  script: Script,
  turn: Turn,
  context: RunContext,
  quotesRequest = false,
): EventStream {
  const { newId, seed, services, isInstant } = context;
  const { delay } = script.definition;
  function* outputs(): Generator<StepOutput> {
    try {
      const stepPath = findResumePath(script, turn, services.warn);
      yield* runScenario(script, { turn, newId, seed, services, quotesRequest }, stepPath);
    } catch (error) {
      if (error instanceof ReplyInstead) throw error;
      yield failureOf(name, error, context);
    }
  }
  const gap = delay === undefined ? undefined : milliseconds(delay);
  return schedule(outputs(), gap, seededRandom(`${seed} ${name}`), isInstant);
}

export function createScenario(
  name: string,
  source: string,
  definition: CheckedDefinition,
): Scenario & { script: Script } {
  const { description, example, when, faults = [] } = definition;
  const script = compile(name, definition);
  const respond: Responder["respond"] = (turn, context) => playScript(name, script, turn, context);
  const resumeIds = [...script.resumePoints.values()].map(({ resumeId }) => resumeId);
  return { name, source, description, example, when, faults: parseFaults(faults), resumeIds, script, respond };
}

export function showsFixture({ script }: Pick<Scenario, "script">): boolean {
  return script?.kinds.has("ui") ?? false;
}

/** The events of a script's first step that sends a type, for a fault to add. State is the request's own, if it has any. */
export function sampleEvents(type: string, script: Script | undefined, turn: Turn, newId: NewId): RunEvent[] {
  if (type === "STATE_SNAPSHOT" && turn.state !== undefined) return [{ type, snapshot: turn.state }];
  const options = { turn, newId, resumePoints: script?.resumePoints, needsTranscript: script?.kinds.has("messages") };
  const samples = (script?.definition.steps ?? []).map((step) =>
    [...createContext(options).play([step])].filter((output) => typeof output === "object"),
  );
  return samples.find((events) => events.some((event) => matchesType(event, type))) ?? [];
}
