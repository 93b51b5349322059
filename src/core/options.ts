import * as z from "zod";
import type { EngineSettings } from "./engine.js";
import { FaultError, parseFaults } from "./faults/parse.js";
import { fold } from "./scenario/keywords.js";
import { formatProblem, isError } from "./scenario/problem.js";
import { buildScenario, readScenario, scenarioName } from "./scenario/read.js";
import type { Scenario } from "./scenario/scenario.js";
import type { ScenarioDefinition } from "./scenario/schema.js";
import { describeIssue, isRecord, show, showPath } from "./validation.js";

/** The options of every way to make a mock from code. */
export interface MockOptions {
  /**
   * Maps a name to a scenario object or to Markdown text. A key that is a file's path maps to that file's text, as
   * `import.meta.glob` gives it.
   */
  scenarios?: Record<string, ScenarioDefinition | string>;
  /** A multiplier, or `"instant"`. Default: 1. */
  speed?: number | "instant";
  /** With a seed, the same path and body give the same bytes. */
  seed?: number;
  /** Faults for every run, such as `"slow split"`. */
  faults?: string | string[];
}

const SPEED = 'a number above 0, or "instant"';

export const MOCK_OPTIONS = {
  scenarios: z.record(z.string(), z.unknown()).optional(),
  speed: z.union([z.number().positive(SPEED), z.literal("instant")], SPEED).optional(),
  seed: z.int("a whole number").optional(),
  faults: z.union([z.string(), z.array(z.string())], "a string or a list of strings").optional(),
};

export function invalid(lines: string[]): TypeError {
  return new TypeError(`agui-mock: ${lines.join("\n")}`);
}

/** Throws with the path of every field at fault. */
export function checkOptions(schema: z.ZodType, options: unknown): void {
  const issues = schema.safeParse(options, { reportInput: true }).error?.issues;
  if (issues) throw invalid(issues.map((issue) => describeIssue(issue, ["options"])));
}

export function settingsOf({ speed = 1, seed, faults = [] }: MockOptions): Omit<EngineSettings, "library"> {
  try {
    return { speed: speed === "instant" ? Number.POSITIVE_INFINITY : speed, seed, faults: parseFaults(faults) };
  } catch (error) {
    throw error instanceof FaultError ? invalid([`options.faults: ${error.message}`]) : error;
  }
}

function fromObject(name: string, source: string, value: unknown): Scenario {
  const { scenario, flaws } = buildScenario(name, source, value);
  if (scenario) return scenario;
  throw invalid(
    flaws.map(({ path, message }) => {
      const field = showPath(path);
      return message.startsWith(field) && field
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

/** Reads the `scenarios` option, or throws. */
export function scenariosOf(given: Record<string, unknown>, warn: (message: string) => void): Scenario[] {
  const keys = new Map<string, string>();
  return Object.entries(given).flatMap(([key, entry]) => {
    const fileName = scenarioName(key);
    // A glob also finds READMEs and images.
    if (fileName === undefined && /[\\/]/.test(key)) return [];
    const name = fileName ?? key;
    const source = `scenarios[${show(key)}]`;
    const earlier = keys.get(fold(name));
    if (earlier !== undefined)
      throw invalid([`${source}: the name "${name}" is taken by ${show(earlier)}. Rename one of them.`]);
    keys.set(fold(name), key);

    const value = isRecord(entry) && "default" in entry ? entry.default : entry;
    if (typeof value === "function") throw invalid([`${source} is a function. Give import.meta.glob { eager: true }.`]);
    if (typeof value !== "string") return [fromObject(name, source, value)];
    const { scenario, problems } = readScenario(fileName === undefined ? `${key}.md` : key, value);
    if (!scenario || problems.some(isError))
      throw invalid([`${source} does not load:`, ...problems.map(formatProblem)]);
    for (const problem of problems) warn(formatProblem(problem));
    return [scenario];
  });
}
