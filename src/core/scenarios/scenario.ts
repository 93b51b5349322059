import { type Fault, parseFaults } from "../faults/parse.js";
import type { MockRequest } from "../request.js";
import type { Turn } from "../routes/turn.js";
import type { RunServices, StepContext, StepOutput } from "../steps/context.js";
import { allSteps, kindOf } from "../steps/index.js";
import type { Step } from "../steps/types.js";
import type { Delivery } from "../stream/delivery.js";
import type { EventStream } from "../stream/timing.js";
import { milliseconds } from "../text/duration.js";
import { fingerprint, type NewId } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import type { ScenarioDefinition } from "./schema.js";

/** A valid definition, with what each run would otherwise work out again. */
export interface Scenario extends ScenarioDefinition {
  name: string;
  /** Where it came from, for messages. */
  source: string;
  gap: number | undefined;
  standingFaults: Fault[];
  /** The kinds of step in it, at any depth. */
  uses: Set<string>;
  /** For each step that a later request may answer. */
  bookmarks: Map<Step, Bookmark>;
  /** For a recording: the whole prompt that picks it, folded, and which user message of its thread that was. */
  recorded?: { prompt: string; turn: unknown };
  /** In place of `steps`: code that plays between the route's opening and closing events. */
  perform?(context: StepContext): Iterable<StepOutput>;
  /** In place of `steps`: the whole run, with its own timing. */
  events?(run: RunContext): EventStream;
}

/** What a source of whole runs works with. */
export interface RunContext {
  request: MockRequest;
  turn: Turn;
  newId: NewId;
  services: RunServices;
  /** A source may set `plain` before its first cue, and `drop` before its end. */
  delivery: Delivery;
}

export interface Bookmark {
  /** Ends the ids of the step's calls or interrupt. */
  mark: string;
  stepPath: Step[];
}

export function createScenario(name: string, source: string, definition: ScenarioDefinition): Scenario {
  const uses = new Set<string>();
  const bookmarks = new Map<Step, Bookmark>();
  for (const { step, path, stepPath } of allSteps(definition)) {
    const kind = kindOf(step);
    if (kind) uses.add(kind.name);
    if (!kind?.answerable) continue;
    // With the tool's name in it, an edit that moves the steps gives an unknown mark and not a wrong place.
    const label = "tool" in step ? step.tool : kind.name;
    bookmarks.set(step, { mark: fingerprint(JSON.stringify([fold(name), path, label])), stepPath });
  }
  const gap = definition.delay === undefined ? undefined : milliseconds(definition.delay);
  return { ...definition, name, source, gap, standingFaults: parseFaults(definition.faults ?? []), uses, bookmarks };
}
