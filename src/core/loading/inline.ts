import { isRecord } from "../data/json.js";
import { formatProblem, isError, type Problem } from "../data/problem.js";
import { optionError, showPath } from "../data/validation.js";
import { fixtureNameOf, MANIFEST, readFixtureScenarios } from "../fixtures/manifest.js";
import { buildScenario, type Known } from "../scenarios/build.js";
import type { Scenario } from "../scenarios/scenario.js";
import type { CodeScenario, Respond, ScenarioDefinition, ScenarioInput } from "../scenarios/schema.js";
import { show } from "../text/messages.js";
import { gather } from "./gather.js";
import {
  type FileReading,
  isCodeFile,
  isStubFile,
  onlyProblems,
  readFile,
  readStubFile,
  scenarioName,
} from "./read-file.js";
import { unreadFiles } from "./unread-files.js";

/** What the `scenarios` option holds. */
export interface Inline extends Omit<FileReading, "problems"> {
  /** Texts by their path under ui/. */
  fixtureFiles: Map<string, string>;
}

function fieldErrors(source: string, errors: Problem[]): TypeError {
  return optionError(
    errors.map(({ path = [], message }) => {
      const field = showPath(path);
      return field && message.startsWith(field)
        ? `${source}.${message}`
        : `${source}${field && "."}${field}: ${message}`;
    }),
  );
}

function fromObject(name: string, source: string, value: unknown, known?: Known): Scenario {
  const { scenario, errors } = buildScenario(name, source, value, known);
  if (scenario) return scenario;
  throw fieldErrors(source, errors);
}

/** Checks a scenario where it is written, and lets an editor complete it. */
export function defineScenario(definition: ScenarioDefinition): ScenarioDefinition;
export function defineScenario(definition: CodeScenario | Respond): CodeScenario | Respond;
export function defineScenario(definition: ScenarioInput): ScenarioInput {
  fromObject("scenario", "scenario", definition);
  return definition;
}

/** Takes a module's default export, and refuses the loader that `import.meta.glob` gives unless it is eager. */
function unwrap(key: string, entry: unknown): unknown {
  const value = isRecord(entry) && "default" in entry ? entry.default : entry;
  if (typeof entry !== "function" || !isPath(key)) return value;
  // With `import: "default"`, a code file's own function comes unwrapped too.
  if (isCodeFile(key) && (entry.length > 0 || !/import\(|import__\(/.test(String(entry)))) return value;
  throw optionError([`scenarios[${show(key)}] is a function. Give import.meta.glob { eager: true }.`]);
}

function isPath(key: string): boolean {
  return scenarioName(key) !== undefined || /^[./].*\/|[\\/].*\./.test(key);
}

/** Reads the `scenarios` option, or throws. `fixtures` names those that exist already. */
export function readInline(
  given: Record<string, unknown>,
  fixtures: string[],
  warn: (message: string) => void,
): Inline {
  const ofFixtures: Scenario[] = [];
  const fixtureFiles = new Map<string, string>();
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
    fixtureFiles.set(key.slice(root.length), value);
    const fixture = fixtureNameOf(key.slice(root.length));
    if (fixture === undefined) continue;
    const { scenarios = [], problems } = readFixtureScenarios(fixture, key, value);
    settle(key, problems);
    known.fixtures.add(fixture);
    ofFixtures.push(...scenarios);
  }

  const readings = rest.flatMap(([key, value]): [string, FileReading][] => {
    const fileName = scenarioName(key);
    // A glob also finds READMEs and images.
    if (fileName === undefined && isPath(key)) return [];
    if (typeof value !== "string") {
      const source = `scenarios[${show(key)}]`;
      const name = fileName ?? key.slice(key.lastIndexOf("/") + 1);
      if (!isStubFile(value))
        return [[key, { ...onlyProblems([]), scenarios: [fromObject(name, source, value, known)] }]];
      const reading = readStubFile(source, value);
      if (reading.problems.some(isError)) throw fieldErrors(source, reading.problems);
      for (const { message } of reading.problems) warn(`${source}: ${message}`);
      return [[key, { ...reading, problems: [] }]];
    }
    const { problems, ...served } = readFile(fileName === undefined ? `${key}.md` : key, value, known);
    settle(key, problems);
    return [[key, { ...served, problems: [] }]];
  });
  const { scenarios, stubs, threads, problems } = gather(readings, show);
  const [clash] = problems.filter(isError);
  if (clash) throw optionError([`scenarios[${show(clash.file)}]: ${clash.message}`]);
  for (const problem of [...problems, ...unreadFiles(rest.map(([key]) => key).filter(isPath))])
    warn(formatProblem(problem));
  return { scenarios: [...ofFixtures, ...scenarios], stubs, threads, fixtureFiles };
}
