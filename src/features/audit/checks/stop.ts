import type { ElementHandle } from "@playwright/test";
import { inWords } from "../comparing/compare.js";
import type { Healthy } from "../comparing/healthy.js";
import { isAtRest, type Remains, remainsIn } from "../comparing/signs.js";
import { closing, deltasOf, isOwnWord, opening, paragraphs } from "../driver/answers.js";
import { composerIn } from "../driver/composer.js";
import { isBeside, lookOf, saysStop, stopButtons } from "../driver/controls.js";
import { ask, askAgain, isCovered, isPaused, type NextMessage } from "../driver/conversation.js";
import { click, elementAt, elementOf, type View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import type { Item } from "../page/reading.js";
import { type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";
import { HALF_SENT } from "./tool-calls.js";

export interface Stopping {
  outcome: Outcome;
  /** These are there only after a click that stopped the run, or that was surely on Stop. */
  remains?: Remains;
  next?: NextMessage | undefined;
}

interface Candidate {
  element(): Promise<ElementHandle | undefined>;
  /** Whether a user would take it for Stop, after the click. */
  isSure(): boolean;
}

/** What browsers call an aborted request. */
const ABORTED = /signal is aborted|user aborted a request|(operation|BodyStreamBuffer) was aborted|AbortError/i;

/** The browser's own message for an abort, if the page has shown it. A log of the raw events does not count. */
export function abortMessageIn({ history, view }: Visit): Item | undefined {
  if (view.text.includes("RUN_STARTED")) return undefined;
  return history.flat().findLast(({ kind, value }) => kind === "text" && ABORTED.test(value));
}

function candidatesIn(visit: Visit, empty: View, healthy: Healthy): Candidate[] {
  const { view, site, page } = visit;
  const selector = site.selectors.stop;
  if (selector) return [{ element: () => elementAt(page, selector), isSure: () => true }];
  const box = composerIn(view, site);
  const buttons = stopButtons(view, [empty, healthy.typed, healthy.finished], box).slice(0, 3);
  return buttons.map((button) => ({
    element: () => elementOf(button),
    isSure: () =>
      (saysStop(button) && (healthy.stopLooks.has(lookOf(button)) || isBeside(button, box))) ||
      (healthy.stopLooks.has(lookOf(button)) && isAtRest(true, visit.view, empty, healthy)),
  }));
}

function closedConnections({ requests, mock }: Visit): number {
  return requests.filter((request) => request.url().startsWith(mock.url) && request.failure()).length;
}

async function stopsRun(visit: Visit, button: ElementHandle): Promise<boolean> {
  const closed = closedConnections(visit);
  // On a runtime's routes, a run goes on when its client leaves.
  const hasStopped = (): boolean => visit.isOver || closedConnections(visit) > closed;
  if (!visit.site.selectors.stop) await visit.guard.hold("all");
  await click(button);
  if (await visit.until(hasStopped, visit.patience.short)) return true;
  // A UI may look at its flag only when the next event comes.
  await visit.release("step");
  return visit.until(hasStopped, visit.patience.short);
}

/** A UI that types its text out may finish the words that it has, but not go on for long. */
async function afterStopping(visit: Visit): Promise<Outcome> {
  const wordsAtRest = async (): Promise<number> => (await visit.watch(320)).text.split(" ").filter(isOwnWord).length;
  const [early, late] = [await wordsAtRest(), await wordsAtRest()];
  const shown = abortMessageIn(visit);
  if (shown) {
    const cure =
      "Stop is no failure. Show no error when the request's signal was aborted, or the error's name is AbortError.";
    return { ...fail(`Stop shows the browser's own message as an error: ${inWords([shown])}.`, shown.spot), cure };
  }
  return late > early + 1 ? review("Stop ends the run, but its text goes on appearing.") : pass("Stop ends the run.");
}

async function whyNotStopped(visit: Visit, isSure: boolean, didMore: boolean): Promise<Outcome> {
  const goesOn = await visit.until(() => visit.shows(visit.markers.last), visit.patience.short);
  if (!isSure) return skipped("No button that shows during a run stopped it. If there is one, name it with --stop.");
  if (didMore) return review("Stop kept the connection open, but opened a dialog or sent a request of its own.");
  if (goesOn) return fail("After Stop, the text goes on.");
  if (visit.site.port === undefined) return fail("Stop leaves the connection open, so the backend works on.");
  return review("The text stops, but the app's server keeps its connection to the backend open.");
}

/** It grows with whatever the page does to ask its user, or to tell its own backend. */
function activityOf(visit: Visit): number {
  const calls = visit.outgoing.filter(({ method }) => method !== "GET");
  return calls.length + visit.dialogs + Number(isCovered(visit));
}

async function pressStop(visit: Visit, healthy: Healthy, triggers?: string): Promise<Stopping> {
  const { empty } = await ask(visit, triggers);
  await visit.until(() => isPaused(visit) || visit.isOver);
  if (!triggers) await visit.until(() => visit.shows(visit.markers.first), visit.patience.short);
  await visit.until(() => candidatesIn(visit, empty, healthy).length > 0, visit.patience.short);
  const activity = activityOf(visit);
  let [isSure, stopped, clicked] = [false, false, false];
  for (const candidate of candidatesIn(visit, empty, healthy)) {
    const element = await candidate.element();
    if (!element || isSure || stopped || visit.isOver) continue;
    [clicked, stopped] = [true, await stopsRun(visit, element)];
    isSure = candidate.isSure();
  }
  if (!clicked && visit.site.selectors.stop) return { outcome: skipped("--stop matches nothing during a run.") };
  if (!clicked) return { outcome: skipped("No Stop button was found. If there is one, name it with --stop.") };
  visit.resumes = true;
  const outcome = stopped
    ? await afterStopping(visit)
    : await whyNotStopped(visit, isSure, activityOf(visit) > activity);
  if (outcome.verdict === "skipped") return { outcome };
  await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy));
  const remains = remainsIn(visit.view, empty, healthy);
  await visit.keepScreenshot();
  return { outcome, remains, next: healthy.takesNextMessage ? await askAgain(visit) : undefined };
}

export const STOP: Trial<Stopping> = {
  name: "Stop in mid-run",
  byHand: "Hello #pause",
  andThen: "Press Stop.",
  answer: ({ first, last }) => ({
    faults: "pause",
    steps: [{ text: deltasOf(`${opening(first)}\n\n${paragraphs(2)} ${closing(last)}`, 8) }],
  }),
  play: (visit, healthy) => pressStop(visit, healthy),
};

export function stopInMidCall(tool: string): Trial<Stopping> {
  const byHand = `#tool=${tool} #${HALF_SENT}`;
  return {
    ...STOP,
    name: `Stop during a call of ${tool}`,
    byHand,
    play: (visit, healthy) => pressStop(visit, healthy, byHand),
  };
}

export const stop: Check = {
  id: "stop",
  title: "Stop stops the run",
  problem: "Stop does not end the run cleanly",
  failsWhen:
    "Stop neither closes the connection nor calls the runtime's `stop`, text goes on, or the browser's abort message is shown as an error",
  cure: "Give the request an AbortController's signal, and abort it on Stop, so that the backend stops working. Keep the text so far.",
  failsOnFreeze: true,
  cases: () => casesOf([STOP], ({ outcome }) => outcome),
};
