import { type ScenarioIndex, withBundledByNameOnly } from "../scenarios/scenario-index.js";
import type { ChoiceSettings } from "./choose.js";

/** Gives the scenarios as a mock with these settings picks them. */
export function scenarioView({ strict, responders = [] }: ChoiceSettings): (all: ScenarioIndex) => ScenarioIndex {
  const views = new WeakMap<ScenarioIndex, ScenarioIndex>();

  function viewOf(all: ScenarioIndex): ScenarioIndex {
    const view = responders.reduce(
      (index, { narrow }) => narrow?.(index) ?? index,
      strict ? withBundledByNameOnly(all) : all,
    );
    // Text on its way to a real backend or a model must arrive as it was typed.
    return responders.length > 0 ? { ...view, isStrictWithTags: true } : view;
  }

  return (all) => {
    const view = views.get(all) ?? viewOf(all);
    views.set(all, view);
    return view;
  };
}
