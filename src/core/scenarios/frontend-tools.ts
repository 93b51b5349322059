import { declaredTools, forcedTool, type Turn } from "../routes/turn.js";
import { fold } from "../text/keywords.js";
import { type Choice, named } from "./matching.js";
import type { ScenarioIndex } from "./scenario-index.js";
import { FRONTEND_TOOL } from "./triggers.js";

/** The scenario with a forced tool's name, or else a call of it. Nobody named it, so `record` asks the backend. */
export function forcedChoice(scenarios: ScenarioIndex, tool: string): Choice {
  return { ...named(scenarios, scenarios.entries.has(fold(tool)) ? tool : FRONTEND_TOOL, "toolChoice"), by: "words" };
}

/** The `match` of the scenario that calls the UI's tools: `tool` is one to call, and `unknown` one that it lacks. */
export function toolMatch(turn: Turn, typed: string | undefined): Record<string, string> {
  const names = declaredTools(turn).map(({ name }) => name);
  const tool =
    forcedTool(turn) ?? names.find((name) => name === typed) ?? names.find((name) => fold(name) === fold(typed ?? ""));
  return { names: names.map((name) => `\`${name}\``).join(", "), ...(tool ? { tool } : typed && { unknown: typed }) };
}
