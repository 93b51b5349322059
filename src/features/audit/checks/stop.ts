import type { ElementHandle } from "@playwright/test";
import type { Healthy } from "../comparing/healthy.js";
import { isAtRest, type Remains, remainsIn } from "../comparing/signs.js";
import { deltasOf, paragraphs } from "../driver/answers.js";
import { carries, composerIn } from "../driver/composer.js";
import { isBeside, lookOf, saysStop, stopButtons } from "../driver/controls.js";
import { ask, askAgain, isPaused, type NextMessage } from "../driver/conversation.js";
import { click, elementAt, elementOf, type View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import { type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";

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

async function hasStopped(visit: Visit): Promise<boolean> {
  if (await visit.until(() => visit.isOver, visit.patience.short)) return true;
  // A UI may look at its flag only when the next event comes.
  await visit.release("step");
  return visit.until(() => visit.isOver, visit.patience.short);
}

async function whyNotStopped(visit: Visit, isSure: boolean, requestsBefore: number): Promise<Outcome> {
  const { question, last } = visit.markers;
  const isClosed = visit.requests.some((request) => carries(request, question) && request.failure());
  const calledElsewhere = visit.requests
    .slice(requestsBefore)
    .some((request) => /fetch|xhr/.test(request.resourceType()));
  visit.resumes = true;
  const goesOn = await visit.until(() => visit.shows(last), visit.patience.short);
  if (!isSure) return skipped("No button that shows during a run stopped it. If there is one, name it with --stop.");
  if (isClosed) return review("The page closed its connection, but the app's server kept its own to the backend.");
  if (calledElsewhere) return review("Stop kept the connection open, and sent a request that the mock does not know.");
  return fail(goesOn ? "After Stop, the text goes on." : "Stop leaves the connection open, so the backend works on.");
}

export const STOP: Trial<Stopping> = {
  name: "Stop in mid-run",
  byHand: "Hello #pause",
  answer: ({ first, last }) => ({
    faults: "pause",
    steps: [{ text: deltasOf(`${first} ${paragraphs(2)} ${last}.`, 6) }],
  }),
  async play(visit, healthy) {
    const { empty } = await ask(visit);
    await visit.until(() => isPaused(visit));
    await visit.until(() => visit.shows(visit.markers.first), visit.patience.short);
    await visit.until(() => candidatesIn(visit, empty, healthy).length > 0, visit.patience.short);
    const requestsBefore = visit.requests.length;
    let [isSure, stopped, clicked] = [false, false, false];
    for (const candidate of candidatesIn(visit, empty, healthy)) {
      const element = await candidate.element();
      if (!element || isSure || stopped || visit.isOver) continue;
      await click(element);
      [clicked, stopped] = [true, await hasStopped(visit)];
      isSure = candidate.isSure();
    }
    if (!clicked) return { outcome: skipped("No Stop button was found. If there is one, name it with --stop.") };
    const outcome = stopped ? pass("Stop ends the run.") : await whyNotStopped(visit, isSure, requestsBefore);
    if (outcome.verdict === "skipped") return { outcome };
    await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy));
    const remains = remainsIn(visit.view, empty, healthy);
    await visit.keepScreenshot();
    return { outcome, remains, next: healthy.takesNextMessage ? await askAgain(visit) : undefined };
  },
};

export const stop: Check = {
  id: "stop",
  title: "Stop stops the run",
  failsWhen: "Stop neither closes the connection nor calls the runtime's `stop`, or text goes on",
  goodUi: "Aborts the request, so that the backend stops working, and keeps the text so far.",
  cases: () => casesOf([STOP], ({ outcome }) => outcome),
};
