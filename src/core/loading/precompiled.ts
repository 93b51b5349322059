import { createScenario, type Scenario } from "../scenarios/scenario.js";
import type { ScenarioDefinition } from "../scenarios/schema.js";

/** A scenario that the build has read and checked, so that start-up need not. */
export interface Precompiled {
  name: string;
  definition: ScenarioDefinition;
}

export function precompile(scenario: Scenario): Precompiled {
  const { name, description, example, when, delay, faults, steps, result, unchecked } = scenario;
  return { name, definition: { description, example, when, delay, faults, steps, result, unchecked } };
}

export function restore({ name, definition }: Precompiled, source: string): Scenario {
  return createScenario(name, source, definition);
}
