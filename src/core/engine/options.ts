import * as z from "zod";
import { describeIssue, optionError } from "../data/validation.js";
import { requireFaults } from "../faults/parse.js";
import type { ScenarioDefinition } from "../scenarios/schema.js";
import type { EngineSettings } from "./engine.js";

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

/** Throws with the path of every field at fault. */
export function checkOptions(schema: z.ZodType, options: unknown): void {
  const issues = schema.safeParse(options, { reportInput: true }).error?.issues;
  if (issues) throw optionError(issues.map((issue) => describeIssue(issue, ["options"])));
}

export function settingsOf(options: MockOptions): Pick<EngineSettings, "speed" | "seed" | "faults"> {
  const { speed = 1, seed } = options;
  const faults = requireFaults(options.faults ?? [], (message) => optionError([`options.faults: ${message}`]));
  return { speed: speed === "instant" ? Number.POSITIVE_INFINITY : speed, seed, faults };
}
