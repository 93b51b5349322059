import type { PlanSettings } from "../../core/engine/choose.js";
import type { LiveSource } from "../../core/faults/apply.js";
import { withLiveFaults } from "../../core/faults/live.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import { createScenario, type Scenario } from "../../core/scenarios/scenario.js";
import { awaited } from "../../core/steps/context.js";
import { play } from "../../core/steps/play.js";
import { schedule } from "../../core/stream/timing.js";
import { packagePath } from "../../node/package.js";
import type { LlmSettings } from "./chat.js";
import { modelsId } from "./ids.js";

/** The bundled fixtures' phrases only stand in for a model that picks a tool, so they give way to a real one. */
function isFixturePhrase({ by, scenario }: Choice): boolean {
  return by === "words" && scenario.uses.has("ui") && scenario.source.startsWith(packagePath("responses/ui/"));
}

/** A model sends no interrupts, so the answer to one is not for it. */
function isResume({ continuation }: Turn): boolean {
  return continuation?.status !== undefined;
}

/** Nothing but triggers, and no attachment. Endpoints refuse an empty question. */
function isBlank({ prompt, messages, continuation }: Turn): boolean {
  return !prompt && !continuation && !Array.isArray(messages.findLast(({ role }) => role === "user")?.content);
}

/** Gives the model the turns that no scenario claims. */
export function divertToModel(settings: LlmSettings): PlanSettings["divert"] {
  const scenario: Scenario = {
    ...createScenario("llm", "built in", { delay: 0, steps: [] }),
    *perform(context) {
      const { services } = context;
      if (!services) return;
      const { converse } = yield* awaited(() => import("./converse.js"));
      yield* converse(settings, context, services);
    },
    events({ turn, newId, services }): LiveSource {
      const events = schedule(play({ scenario, turn, newId, services }), 0, () => 0);
      return {
        [Symbol.asyncIterator]: () => events,
        withFaults: (faults, context) => withLiveFaults(events, faults, context),
      };
    },
  };
  return (choice, turn) => {
    if (isFixturePhrase(choice)) return { scenario, why: "a fixture's phrase", by: "nothing" };
    if (choice.by !== "nothing" || isResume(turn) || isBlank(turn)) return undefined;
    const isOwn = turn.continuation?.ids.some((id) => modelsId(id) !== undefined);
    return isOwn ? { scenario, why: "continues", by: "continuation" } : { ...choice, scenario };
  };
}
