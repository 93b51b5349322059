import { createScenario, type Scenario } from "../scenarios/scenario.js";
import type { ScenarioDefinition } from "../scenarios/schema.js";

/** A scenario that the build has read and checked, so that start-up need not. */
export interface Prepared {
  name: string;
  definition: ScenarioDefinition;
}

export function prepare(scenario: Scenario): Prepared {
  const { name, description, example, when, delay, faults, steps, result, unchecked } = scenario;
  return { name, definition: { description, example, when, delay, faults, steps, result, unchecked } };
}

export function restore({ name, definition }: Prepared, source: string): Scenario {
  return createScenario(name, source, definition);
}
