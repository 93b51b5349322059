import { errorAt, type Problem, warning } from "../core/data/problem.js";
import type { ScenarioIndex } from "../core/scenarios/scenario-index.js";
import { unpickedScenarios } from "../core/scenarios/unpicked.js";
import { readText } from "./files.js";
import { timeLimit } from "./time-limit.js";

/** Warns of each scenario that its example or its keywords do not pick, at the line of that field. */
export function unpickedWarnings(scenarios: ScenarioIndex): Problem[] {
  return unpickedScenarios(scenarios, timeLimit).map(({ field, ...problem }) => {
    const { file = "", message } = problem;
    try {
      const text = readText(file);
      return warning(errorAt(file, text, Math.max(0, text.search(`\\b${field}"?\\s*:`)), message));
    } catch {
      // A scenario from the `scenarios` option has no file.
      return problem;
    }
  });
}
