import { fieldError, type Problem } from "../data/problem.js";
import { checkBranches } from "../scenarios/check-branches.js";
import { createScenario, type Scenario } from "../scenarios/scenario.js";
import { validateScenario } from "../scenarios/schema.js";
import { allSteps } from "../steps/index.js";
import { didYouMean, show } from "../text/messages.js";
import type { Known } from "./read-file.js";

/** Checks a value's shape, then the protocol order of its every branch. */
export function buildScenario(
  name: string,
  source: string,
  value: unknown,
  known: Known = {},
): { scenario?: Scenario; errors: Problem[] } {
  const { definition, errors } = validateScenario(value);
  if (!definition) return { errors };
  const scenario = createScenario(name, source, definition);
  const broken = checkBranches(scenario.script);
  for (const { step, path } of allSteps(definition)) {
    if (!("ui" in step) || !known.fixtures || known.fixtures.has(step.ui)) continue;
    const hint = didYouMean(step.ui, known.fixtures) || " Add a folder for it under ui/.";
    broken.push(fieldError(path, `unknown fixture ${show(step.ui)}.${hint}`));
  }
  return broken.length > 0 ? { errors: broken } : { scenario, errors };
}
