// The trials in which the mock calls a tool, which several checks judge.
import * as z from "zod";
import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import { beyond, keyOf } from "../comparing/compare.js";
import { type Healthy, usualViews } from "../comparing/healthy.js";
import { isAtRest, isSpinner } from "../comparing/signs.js";
import { ask, askAgain, isPaused } from "../driver/conversation.js";
import type { Item } from "../page/reading.js";
import type { Trial } from "./check.js";

const Declared = z.object({
  tools: z.array(z.object({ name: z.string() })).catch([]),
  state: z.record(z.string(), z.json()).catch({}),
});

/** The tools and the state that the UI sends with a question. */
export const declaredBy = ({ run }: Healthy): z.output<typeof Declared> => Declared.parse(run?.request ?? {});

export const HALF_SENT = "pause=TOOL_CALL_ARGS";

/** A call that the backend answers itself. */
export const LOOK_UP: ScenarioDefinition["steps"][number] = {
  tool: "look_up_sample",
  args: { sample: "the first word of this sample", size: [1, 2, 3] },
  result: { whole: true },
};

/** An error's own icon may move as a card does, but it is in another place. */
const placeOf = (item: Item): string => `${keyOf(item)} ${item.slot}`;

/** It calls a tool of the UI's own if there is one, and gives what still spins after the failure. */
export function errorInMidCall(healthy: Healthy): Trial<Item[]> {
  const [own] = declaredBy(healthy).tools;
  const faults = `${HALF_SENT} fail=TOOL_CALL_ARGS`;
  return {
    name: "RUN_ERROR in the middle of a tool call",
    byHand: `${own ? `#tool=${own.name}` : "weather"} #fail=TOOL_CALL_ARGS`,
    cure: "When a run ends, mark each tool call that has no result as failed, so that its card stops waiting.",
    answer: () => ({ faults, steps: [LOOK_UP] }),
    async play(visit) {
      const triggers = own && `#tool=${own.name} #${faults.replace(" ", " #")}`;
      const { empty } = await ask(visit, triggers);
      await visit.until(() => isPaused(visit) || visit.isOver);
      const waiting = new Set((await visit.watch(300)).items.map(placeOf));
      // What a healthy run shows as it works is judged after the other failures.
      const spinning = (): Item[] =>
        beyond(visit.view.items, empty.items, healthy.atRest).filter(
          (item) => isSpinner(item) && waiting.has(placeOf(item)) && !healthy.variation(item),
        );
      visit.resumes = true;
      await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy) && spinning().length === 0);
      const left = spinning();
      await visit.keepScreenshot();
      if (healthy.takesNextMessage) await askAgain(visit, usualViews(healthy));
      return left;
    },
  };
}
