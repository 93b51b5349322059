import * as z from "zod";
import { isError } from "../data/problem.js";
import { describeIssue, fields, optionError } from "../data/validation.js";
import { requireFaults } from "../faults/parse.js";
import { PathPattern } from "../routes/path-pattern.js";
import type { ScenarioInput } from "../scenarios/schema.js";
import { readStubs, type Stub, type StubRoutes } from "../stubs/stub.js";
import { type DeclaredThread, type DeclaredThreads, readThreads } from "../threads/declared.js";
import type { EngineSettings } from "./engine.js";

/** The options of every way to make a mock from code. */
export interface MockOptions {
  /**
   * Maps a name to a scenario object or to Markdown text. A key that is a file's path maps to that file's text, as
   * `import.meta.glob` gives it.
   */
  scenarios?: Record<string, ScenarioInput | string>;
  /** Stubs: canned replies on plain routes, such as `{ "GET /api/me": { json: { name: "Ada" } } }`. */
  routes?: StubRoutes;
  /** Threads that are there from the start, by their ids: `{ paris: { name: "Paris", turns: ["weather in Paris"] } }`. */
  threads?: DeclaredThreads;
  /** A multiplier, or `"instant"`. Default: 1. */
  speed?: number | "instant";
  /** With a seed, the same path and body give the same bytes. */
  seed?: number;
  /** Faults for every run, such as `"slow split"`. */
  faults?: string | string[];
  /** More paths that act as the agent route, such as `"/api/chat"`. They may have `:name` and `*`. */
  paths?: string[];
  /** More agents for a CopilotKit app to find. */
  agents?: string[];
  /** Headers and fields whose values the journal keeps, such as `"authorization"`. */
  showHeaders?: string[];
  /** A prompt that nothing matches gets a 404, not the default scenario. */
  strict?: boolean;
  /** A request that a real backend would refuse gets a 400. */
  strictRequests?: boolean;
}

const SPEED = 'a number above 0, or "instant"';

export const MOCK_OPTIONS = {
  scenarios: z.record(z.string(), z.unknown()).optional(),
  routes: z.record(z.string(), z.unknown()).optional(),
  threads: z.record(z.string(), z.unknown()).optional(),
  strictRequests: z.boolean().optional(),
  paths: z.array(PathPattern).optional(),
  agents: z.array(z.string().min(1, "a name")).optional(),
  showHeaders: z.array(z.string().min(1, "a header's name")).optional(),
  strict: z.boolean().optional(),
  speed: z.union([z.number().positive(SPEED), z.literal("instant")], SPEED).optional(),
  seed: z.int("a whole number").optional(),
  faults: z.union([z.string(), z.array(z.string())], "a string or a list of strings").optional(),
};

/** Throws with the path of every field at fault. */
export function checkOptions(schema: z.ZodType, options: unknown, name = "options"): void {
  const issues = schema.safeParse(options, { reportInput: true }).error?.issues;
  if (issues) throw optionError(issues.map((issue) => describeIssue(issue, [name])));
}

/** What a tester may set for the next run. */
export const NextFields = fields({ scenario: z.string().optional(), faults: MOCK_OPTIONS.faults });

/** Reads the options `routes` and `threads`, or throws. */
export function declaredIn(
  { routes = {}, threads: written = {} }: Pick<MockOptions, "routes" | "threads">,
  warn: (message: string) => void,
): { stubs: Stub[]; threads: DeclaredThread[] } {
  const { stubs, errors } = readStubs(routes, "the routes option");
  const threads = readThreads(written, errors);
  if (errors.some(isError)) throw optionError(errors.filter(isError).map(({ message }) => message));
  for (const { message } of errors) warn(message);
  return { stubs, threads };
}

type SettingsFromOptions =
  "speed" | "seed" | "faults" | "paths" | "agents" | "showHeaders" | "strict" | "strictRequests";

export function settingsOf(options: MockOptions): Pick<EngineSettings, SettingsFromOptions> {
  const { speed = 1, seed, paths, agents, showHeaders, strict, strictRequests } = options;
  const faults = requireFaults(options.faults ?? [], (message) => optionError([`options.faults: ${message}`]));
  return {
    speed: speed === "instant" ? Number.POSITIVE_INFINITY : speed,
    seed,
    faults,
    paths,
    agents,
    showHeaders,
    strict,
    strictRequests,
  };
}
