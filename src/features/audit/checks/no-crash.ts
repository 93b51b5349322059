import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import type { Healthy } from "../comparing/healthy.js";
import { isAtRest } from "../comparing/signs.js";
import { closing, opening } from "../driver/answers.js";
import { ask, askAgain, isPaused } from "../driver/conversation.js";
import type { Visit } from "../driver/visit.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";
import { declaredBy, HALF_SENT, LOOK_UP } from "./tool-calls.js";

/** `tool` is the trigger that calls one of the UI's own tools. */
async function survives(visit: Visit, healthy: Healthy, tool?: string): Promise<Outcome> {
  const { empty } = await ask(visit, tool);
  await visit.until(() => isPaused(visit) || visit.isOver);
  // The UI gets to draw what it has of a call's arguments.
  if (isPaused(visit)) await visit.watch(300);
  visit.resumes = true;
  const rests = (): boolean => isAtRest(visit.isOver, visit.view, empty, healthy);
  if (tool) await visit.until(() => visit.isOver);
  else await visit.until(() => rests() && visit.shows(visit.markers.last));
  await visit.watch(visit.patience.short / 2);
  if (
    tool &&
    !visit.runs().some(({ events }) => events.some(({ toolCallName }) => tool.startsWith(`#tool=${toolCallName} `)))
  ) {
    return skipped("The mock could not call this tool.");
  }
  await visit.until((view) => view.boxes.length > 0, visit.patience.short);
  const { view, exceptions } = visit;
  const exception = exceptions.find((message) => !healthy.exceptions.includes(message));
  const cause = exception ? ` It threw: ${exception}.` : "";
  if (view.boxes.length === 0 && !visit.shows(visit.markers.question)) {
    // A tool may close the chat or go to another page on purpose.
    const isMeant = tool && !exception && (view.text || visit.page.url() !== visit.site.url);
    if (isMeant) return review("The chat is gone, which this tool may do on purpose.");
    return fail(`${view.text ? "The chat is gone" : "The page went blank"}.${cause}`);
  }
  await visit.keepScreenshot();
  const isShown = tool !== undefined || visit.shows(visit.markers.last);
  // A tool that has sent no result is waiting for the user.
  const isWaiting = tool !== undefined && visit.runs().length === 1;
  // A user may type on all the same, and the check of the history needs that request.
  if (isWaiting && healthy.takesNextMessage && tool.includes(HALF_SENT)) await askAgain(visit);
  if (!isWaiting && healthy.takesNextMessage) {
    await visit.until(rests);
    const next = await askAgain(visit);
    if (next !== "answered") {
      const verdict = next === "blocked" || (tool && !exception) ? review : fail;
      return verdict(`The next message is not answered.${cause}`);
    }
  }
  if (exception) return review(`The chat is still there.${cause}`);
  return isShown ? pass("The chat goes on working.") : review("The chat goes on working, but the answer is not shown.");
}

function legal(name: string, byHand: string, steps: ScenarioDefinition["steps"], faults?: string): Trial<Outcome> {
  const tool = byHand.startsWith("#tool=") ? byHand : undefined;
  return {
    name,
    byHand,
    answer: ({ first, last }) => ({ faults, steps: [...steps, { text: `${opening(first)} ${closing(last)}` }] }),
    play: (visit, healthy) => survives(visit, healthy, tool),
  };
}

export const usualCall = (name: string): Trial<Outcome> =>
  legal(`${name} with usual arguments`, `#tool=${name} #${HALF_SENT}`, []);

function trialsFor(healthy: Healthy): Trial<Outcome>[] {
  const { tools, state } = declaredBy(healthy);
  return [
    legal("Reasoning", "#reasoning", [{ reasoning: "This is a sample of reasoning." }]),
    // The UI's own state is kept, because its real backend would not take that away.
    legal("A state snapshot and a patch", "#shared-state", [
      { state: { ...state, auditSample: 0 } },
      { patch: [{ op: "replace", path: "/auditSample", value: 1 }] },
    ]),
    legal("A tool call with half-sent arguments", `weather #${HALF_SENT}`, [LOOK_UP], HALF_SENT),
    ...tools.flatMap(({ name }) => [
      usualCall(name),
      legal(`${name} with minimal arguments`, `#tool=${name} #minimal`, []),
      legal(`${name} with extreme arguments`, `#tool=${name} #extreme`, []),
    ]),
  ];
}

export const noCrash: Check = {
  id: "no-crash",
  title: "Legal streams do not crash the chat",
  failsWhen:
    "The page goes blank, or the chat stops working, on reasoning, state, half-sent arguments, or a tool that the UI declares, with usual, minimal or extreme arguments",
  problem: "A legal stream crashes the chat",
  cure: "Parse a tool's arguments only once they are whole, and draw its card even if an optional one is missing. Pass over events that you have no use for.",
  failsOnFreeze: true,
  cases: (healthy) => casesOf(trialsFor(healthy), asSeen),
};
