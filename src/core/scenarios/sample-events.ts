import { standsFor } from "../faults/places.js";
import type { RunEvent } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import { playSteps } from "../steps/play.js";
import type { NewId } from "../text/ids.js";
import type { Library } from "./scenario-index.js";

/** The bundled scenario that has one step of each kind. */
const SAMPLER = "sampler";

/** The events of the sampler's first step that sends a type. State is the request's own, if it has any. */
export function borrow(type: string, library: Library, turn: Turn, newId: NewId): RunEvent[] {
  if (type === "STATE_SNAPSHOT" && turn.state !== undefined) return [{ type, snapshot: turn.state }];
  const scenario = library.bundled.get(SAMPLER);
  if (!scenario) return [];
  const samples = scenario.steps.map((step) =>
    [...playSteps({ scenario, turn, newId }, [step])].filter((beat) => typeof beat === "object"),
  );
  return samples.find((events) => events.some((event) => standsFor(event, type))) ?? [];
}
