import { isRecord } from "../data/json.js";
import { fieldError, isError, type Problem } from "../data/problem.js";
import { show } from "../text/messages.js";
import { checkBranches } from "./check-branches.js";
import { createCodeScenario } from "./code.js";
import { findMistakes } from "./mistakes.js";
import { plainCopy } from "./plain-copy.js";
import { createScenario, type Scenario } from "./scenario.js";
import { type Respond, validateScenario } from "./schema.js";

/** The names that are loaded already. A list that is left out is not checked against. */
export interface Known {
  /** Folded names. They are triggers too. */
  scenarios?: ReadonlySet<string>;
  fixtures?: ReadonlySet<string>;
  /** The text of another file in a file's own folder, if it is there. */
  readBeside?(file: string, name: string): string | undefined;
}

/** Takes `respond` out, and leaves an empty list of steps in its place. */
function splitRespond(given: unknown, errors: Problem[]): { fields: unknown; respond?: Respond } {
  const value = typeof given === "function" ? { respond: given } : given;
  if (!isRecord(value) || value.respond === undefined) return { fields: value };
  const { respond, ...fields } = value;
  if (typeof respond !== "function") {
    errors.push(
      fieldError(["respond"], `respond must be a function, but is ${show(respond)}. In a file, write "steps".`),
    );
  } else if (fields.steps !== undefined)
    errors.push(fieldError(["respond"], 'respond cannot be used with "steps". Keep one.'));
  // What the function returns is checked at each run.
  return { fields: { ...fields, steps: [] }, respond: respond as Respond };
}

/**
 * Makes a scenario of what a file or code gives, after checking its shape and the protocol order of its every branch.
 * When there is a scenario, `errors` holds only warnings.
 */
export function buildScenario(
  name: string,
  source: string,
  value: unknown,
  known: Known = {},
): { scenario?: Scenario; errors: Problem[] } {
  const refusals: Problem[] = [];
  const { fields, respond } = splitRespond(value, refusals);
  const plain = plainCopy(fields, refusals);
  if (refusals.length > 0) return { errors: refusals };
  const { definition, errors } = validateScenario(plain);
  if (!definition) return { errors };
  const scenario = respond
    ? createCodeScenario(name, source, definition, respond)
    : createScenario(name, source, definition);
  const problems = [
    ...(scenario.script ? checkBranches(scenario.script) : []),
    ...findMistakes(definition, known.fixtures),
  ];
  return problems.some(isError) ? { errors: problems } : { scenario, errors: problems };
}
