import type { Turn } from "../routes/turn.js";
import type { Choice } from "../scenarios/matching.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { freshIds } from "../text/ids.js";
import { show } from "../text/messages.js";
import { beganTurn, createRenamer } from "./ids.js";
import { partFor } from "./recording.js";
import { isReplay, type Replay } from "./replay.js";
import { distanceBetween, repliesTo } from "./replies.js";

/** How far a request's replies are from those that were recorded. A recording that has none fits any. */
function distanceOf({ recording, ids }: Replay, turn: Turn, part: number): number {
  const recorded = recording.header?.requests?.[part]?.replies;
  if (!recorded) return 0;
  const { nameOf } = createRenamer(recording, ids(), turn, freshIds);
  const awaited = [...(recording.parts[part - 1]?.awaits ?? [])].map((id) => nameOf(String(id)));
  return distanceBetween(recorded, repliesTo(turn, awaited));
}

/** Among the recordings of the turn that a request continues, finds the one whose reply is nearest to the request's. */
export function fittingRecording(scenarios: ScenarioIndex, asked: Turn, choice: Choice): Choice {
  if (!asked.continuation || !isReplay(choice.responder)) return choice;
  const turn = { ...asked, continuation: choice.continuation ?? asked.continuation };
  const recordings = [...scenarios.entries.values()].flatMap(({ scenario }) => {
    if (!isReplay(scenario)) return [];
    const part = partFor(scenario.recording, turn);
    if (part === 0) return [];
    return [{ scenario, part, distance: distanceOf(scenario, turn, part), began: beganTurn(scenario.recording, turn) }];
  });
  const [best] = recordings.sort(
    (a, b) =>
      a.distance - b.distance ||
      Number(b.began) - Number(a.began) ||
      b.scenario.name.localeCompare(a.scenario.name, "en", { numeric: true }),
  );
  if (!best) return choice;
  const { scenario, part, distance } = best;
  const recorded = show(scenario.recording.header?.requests?.[part]?.replies);
  const warning = `No recording has this reply, so ${show(scenario.name)} goes on as it did after ${recorded}. Record this reply too.`;
  const responder = { ...scenario, faults: scenario.recording.faults[part] };
  return { ...choice, responder, warning: distance > 0 ? warning : choice.warning };
}
