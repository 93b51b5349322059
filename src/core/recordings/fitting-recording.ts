import type { Turn } from "../routes/turn.js";
import type { Choice } from "../scenarios/matching.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { freshIds } from "../text/ids.js";
import { show } from "../text/messages.js";
import { beganTurn, createRenamer } from "./ids.js";
import { isReplay, type Replay } from "./replay.js";
import { distanceBetween, repliesTo } from "./replies.js";
import { partFor } from "./take.js";

/** How far a request's replies are from those that were recorded. A take that has none fits any. */
function distanceOf({ take, ids }: Replay, turn: Turn, part: number): number {
  const recorded = take.header?.requests?.[part]?.replies;
  if (!recorded) return 0;
  const { nameOf } = createRenamer(take, ids(), turn, freshIds);
  const awaited = [...(take.parts[part - 1]?.awaits ?? [])].map((id) => nameOf(String(id)));
  return distanceBetween(recorded, repliesTo(turn, awaited));
}

/** When a request continues a recording: the take of that turn whose recorded reply is nearest to the request's. */
export function fittingRecording(scenarios: ScenarioIndex, turn: Turn, choice: Choice): Choice {
  if (!isReplay(choice.responder)) return choice;
  const takes = [...scenarios.entries.values()].flatMap(({ scenario }) => {
    if (!isReplay(scenario)) return [];
    const part = partFor(scenario.take, turn);
    if (part === 0) return [];
    return [{ scenario, part, distance: distanceOf(scenario, turn, part), began: beganTurn(scenario.take, turn) }];
  });
  const [best] = takes.sort(
    (a, b) =>
      a.distance - b.distance ||
      Number(b.began) - Number(a.began) ||
      b.scenario.name.localeCompare(a.scenario.name, "en", { numeric: true }),
  );
  if (!best) return choice;
  const { scenario, part, distance } = best;
  const recorded = show(scenario.take.header?.requests?.[part]?.replies);
  const warning = `No recording has this reply, so ${show(scenario.name)} goes on as it did after ${recorded}. Record this reply too.`;
  const responder = { ...scenario, faults: scenario.take.faults[part] };
  return { ...choice, responder, warning: distance > 0 ? warning : choice.warning };
}
