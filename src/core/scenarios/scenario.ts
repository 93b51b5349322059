import type { Problem } from "../data/problem.js";
import { parseFaults } from "../faults/parse.js";
import { matchesType } from "../faults/places.js";
import type { RunEvent } from "../protocol/events.js";
import type { Responder } from "../responders/responder.js";
import { resumeIdOf, type Turn } from "../routes/turn.js";
import { allSteps, kindOf } from "../steps/index.js";
import { createContext, type RunOptions, wholeRun } from "../steps/play.js";
import type { Step } from "../steps/types.js";
import { type StepOutput, schedule } from "../stream/timing.js";
import { milliseconds } from "../text/duration.js";
import { fingerprint, type NewId, seededRandom } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import type { ScenarioDefinition } from "./schema.js";

/** One file in a responses folder, or one given in code: a responder, with what picks it. */
export interface Scenario extends Responder, Pick<ScenarioDefinition, "description" | "example" | "when"> {
  /** Where it came from, for messages. */
  source: string;
  /** A request that answers an id with one of these endings continues this scenario. */
  resumeIds: string[];
  /** Its steps. A recording has none. */
  script?: Script;
  /** For a recording: the whole prompt that picks it, folded, and which user message of its thread that was. */
  recorded?: { prompt: string; turn: unknown };
}

/** A scenario unless there is an error among the problems. */
export interface ScenarioReading {
  scenario?: Scenario;
  problems: Problem[];
}

/** A valid definition, with what each run would otherwise work out again. */
export interface Script {
  definition: ScenarioDefinition;
  /** The kinds of step in it, at any depth. */
  kinds: Set<string>;
  /** For each step that a later request may answer: its resume id, and the steps that lead to it. */
  resumePoints: Map<Step, { resumeId: string; stepPath: Step[] }>;
}

function compile(name: string, definition: ScenarioDefinition): Script {
  const script: Script = { definition, kinds: new Set(), resumePoints: new Map() };
  for (const { step, path, stepPath } of allSteps(definition)) {
    const kind = kindOf(step);
    if (kind) script.kinds.add(kind.name);
    if (!kind?.answerable) continue;
    // With the tool's name in it, an edit that moves the steps gives an unknown id and not a wrong place.
    const label = "tool" in step ? step.tool : kind.name;
    script.resumePoints.set(step, { resumeId: fingerprint(JSON.stringify([fold(name), path, label])), stepPath });
  }
  return script;
}

/** One run of a script. `stepPath` leads to the step that waited, when the run continues an earlier one. */
export function runScenario(script: Script, options: RunOptions, stepPath: Step[] = []): Iterable<StepOutput> {
  const { definition, kinds, resumePoints } = script;
  const { steps, result } = definition;
  const context = createContext({ ...options, resumePoints, needsTranscript: kinds.has("messages") });
  const play = (): Iterable<StepOutput> => {
    context.stepPath.push(...stepPath);
    return context.play(steps);
  };
  return wholeRun(context, play, { result, warmUp: !kinds.has("step") && !("error" in (steps[0] ?? {})) });
}

export function createScenario(
  name: string,
  source: string,
  definition: ScenarioDefinition,
): Scenario & { script: Script } {
  const { description, example, when, delay, faults = [] } = definition;
  const script = compile(name, definition);
  const stepPaths = new Map([...script.resumePoints.values()].map(({ resumeId, stepPath }) => [resumeId, stepPath]));
  const gap = delay === undefined ? undefined : milliseconds(delay);
  const respond: Responder["respond"] = (turn, { newId, seed, services }) => {
    const stepPath = turn.continuation?.ids.map((id) => stepPaths.get(resumeIdOf(id))).find(Boolean);
    return schedule(runScenario(script, { turn, newId, services }, stepPath), gap, seededRandom(`${seed} ${name}`));
  };
  const resumeIds = [...stepPaths.keys()];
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
