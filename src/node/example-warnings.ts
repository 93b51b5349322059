import { errorAt, type Problem, warning } from "../core/data/problem.js";
import { exampleProblems } from "../core/scenarios/matching.js";
import type { ScenarioIndex } from "../core/scenarios/scenario-index.js";
import { readText } from "./files.js";
import { timeLimit } from "./time-limit.js";

/** Warns of each example that does not pick its scenario, at the example's line. */
export function exampleWarnings(scenarios: ScenarioIndex): Problem[] {
  return exampleProblems(scenarios, timeLimit).map((problem) => {
    const { file = "", message } = problem;
    try {
      const text = readText(file);
      return warning(errorAt(file, text, Math.max(0, text.search(/\bexample"?\s*:/)), message));
    } catch {
      // A scenario from the `scenarios` option has no file.
      return problem;
    }
  });
}
