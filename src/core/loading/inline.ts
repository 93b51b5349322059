import { isRecord } from "../data/json.js";
import { formatProblem, isError, type Problem } from "../data/problem.js";
import { optionError, showPath } from "../data/validation.js";
import { fixtureNameOf, MANIFEST, readFixtureScenarios } from "../fixtures/manifest.js";
import type { Scenario } from "../scenarios/scenario.js";
import type { ScenarioDefinition } from "../scenarios/schema.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { buildScenario, type Known, readScenario, scenarioName } from "./read-file.js";

/** What the `scenarios` option holds. */
export interface Inline {
  scenarios: Scenario[];
  /** Texts by their path under ui/. */
  fixtureFiles: Map<string, string>;
}

/** Makes a definition plain JSON, as a file would hold it. A value that JSON cannot hold is refused here. */
function asJson(source: string, value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value ?? null));
  } catch (error) {
    throw optionError([`${source} must hold only JSON values. ${error}`]);
  }
}

function fromObject(name: string, source: string, value: unknown, known?: Known): Scenario {
  const { scenario, errors } = buildScenario(name, source, asJson(source, value), known);
  if (scenario) return scenario;
  throw optionError(
    errors.map(({ path = [], message }) => {
      const field = showPath(path);
      return field && message.startsWith(field)
        ? `${source}.${message}`
        : `${source}${field && "."}${field}: ${message}`;
    }),
  );
}

/** Checks a scenario where it is written, and lets an editor complete it. */
export function defineScenario(definition: ScenarioDefinition): ScenarioDefinition {
  fromObject("scenario", "scenario", definition);
  return definition;
}

function unwrap(key: string, entry: unknown): unknown {
  const value = isRecord(entry) && "default" in entry ? entry.default : entry;
  if (typeof value !== "function") return value;
  throw optionError([`scenarios[${show(key)}] is a function. Give import.meta.glob { eager: true }.`]);
}

/** Reads the `scenarios` option, or throws. `fixtures` names those that exist already. */
export function readInline(
  given: Record<string, unknown>,
  fixtures: string[],
  warn: (message: string) => void,
): Inline {
  const inline: Inline = { scenarios: [], fixtureFiles: new Map() };
  const settle = (key: string, problems: Problem[]): void => {
    if (problems.some(isError))
      throw optionError([`scenarios[${show(key)}] does not load:`, ...problems.map(formatProblem)]);
    for (const problem of problems) warn(formatProblem(problem));
  };
  // A folder called ui holds fixtures only if there is a manifest in it: a project may have src/ui/responses/.
  const roots = Object.keys(given).flatMap(
    (key) => new RegExp(`^(.*(?:^|/)ui/)[^/]+/${MANIFEST}$`).exec(key)?.[1] ?? [],
  );
  const known = { fixtures: new Set(fixtures) };
  const rest: [string, unknown][] = [];
  for (const [key, entry] of Object.entries(given)) {
    const value = unwrap(key, entry);
    const root = roots.find((prefix) => key.startsWith(prefix));
    if (root === undefined || typeof value !== "string") {
      rest.push([key, value]);
      continue;
    }
    inline.fixtureFiles.set(key.slice(root.length), value);
    const fixture = fixtureNameOf(key.slice(root.length));
    if (fixture === undefined) continue;
    const { scenarios = [], problems } = readFixtureScenarios(fixture, key, value);
    settle(key, problems);
    known.fixtures.add(fixture);
    inline.scenarios.push(...scenarios);
  }

  const keys = new Map<string, string>();
  for (const [key, value] of rest) {
    const fileName = scenarioName(key);
    // A glob also finds READMEs and images.
    if (fileName === undefined && /^[./].*\/|[\\/].*\./.test(key)) continue;
    const name = fileName ?? key.slice(key.lastIndexOf("/") + 1);
    const source = `scenarios[${show(key)}]`;
    const earlier = keys.get(fold(name));
    if (earlier !== undefined)
      throw optionError([`${source}: the name "${name}" is taken by ${show(earlier)}. Rename one of them.`]);
    keys.set(fold(name), key);
    if (typeof value !== "string") {
      inline.scenarios.push(fromObject(name, source, value, known));
      continue;
    }
    const { scenario, problems } = readScenario(fileName === undefined ? `${key}.md` : key, value, known);
    settle(key, problems);
    if (!scenario) throw optionError([`${source} does not load.`]);
    inline.scenarios.push(scenario);
  }
  return inline;
}
