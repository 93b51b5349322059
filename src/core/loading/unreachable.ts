import { fileError, type Problem } from "../data/problem.js";
import { ROUTES } from "../routes/index.js";
import { ACKNOWLEDGEMENT } from "../scenarios/matching.js";
import type { Scenario } from "../scenarios/scenario.js";
import { fold } from "../text/keywords.js";

/** These answer when nothing else does, and need no keyword. */
const FALLBACKS = [...ROUTES.map(({ fallback }) => fallback), ACKNOWLEDGEMENT];

/** Warns of a file such as plan.md, whose name is no keyword because it happens to be a bundled scenario's. */
export function unreachableScenarios(own: Scenario[], bundled: Scenario[]): Problem[] {
  const byNameOnly = new Set(
    bundled
      .filter(({ name, when }) => String(when?.keywords) === "" && !when?.pattern && !FALLBACKS.includes(name))
      .map(({ name }) => fold(name)),
  );
  return own
    .filter(({ name, when }) => !when && byNameOnly.has(fold(name)))
    .map(({ name, source }) => {
      const message = `this replaces the bundled "${name}", which only #${name} picks. For a keyword, add "when: { keywords: [${name}] }".`;
      return { ...fileError(source, message), severity: "warning" };
    });
}
