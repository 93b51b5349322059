import { matchesType } from "../faults/places.js";
import type { RunEvent } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import { playSteps } from "../steps/play.js";
import type { NewId } from "../text/ids.js";
import type { ScenarioIndex } from "./scenario-index.js";

/** The bundled scenario that has one step of each kind. */
const SAMPLER = "sampler";

/** The events of the sampler's first step that sends a type. State is the request's own, if it has any. */
export function sampleEvents(type: string, scenarios: ScenarioIndex, turn: Turn, newId: NewId): RunEvent[] {
  if (type === "STATE_SNAPSHOT" && turn.state !== undefined) return [{ type, snapshot: turn.state }];
  const scenario = scenarios.bundled.get(SAMPLER);
  if (!scenario) return [];
  const samples = scenario.steps.map((step) =>
    [...playSteps({ scenario, turn, newId }, [step])].filter((output) => typeof output === "object"),
  );
  return samples.find((events) => events.some((event) => matchesType(event, type))) ?? [];
}
