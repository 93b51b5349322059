import definitions from "agui-mock:long-answers";
import type { CheckedDefinition } from "../core/scenarios/schema.js";

/** This module loads when a long bundled answer is first played. */
export function longAnswer(name: string): CheckedDefinition {
  const definition = definitions[name];
  if (!definition) throw new Error(`The build has no long answer "${name}".`);
  return definition;
}
