import type { Run } from "../../../core/engine/run.js";
import { deltasOf, type Markers, shortAnswer } from "../driver/answers.js";
import { AuditError } from "../driver/audit-error.js";
import { composerIn } from "../driver/composer.js";
import { isBeside, lookOf, overlaps, saysStop, stopButtons } from "../driver/controls.js";
import { ask, askAgain, isPaused } from "../driver/conversation.js";
import { secondBox } from "../driver/follow-up-box.js";
import { findNewChat } from "../driver/new-chat.js";
import type { Site } from "../driver/site.js";
import type { View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import type { Item } from "../page/reading.js";
import type { Shot } from "../report/report.js";
import { type Gains, gainsOf, keyOf, mostOf, type Variation, variationOf } from "./compare.js";

/** One visit with a run that went well. */
export interface HealthyVisit {
  markers: Markers;
  run: Run | undefined;
  empty: View;
  typed: View;
  running: View;
  finished: View;
  /** What was on show from the question to the end of the run, and after that. */
  during: Item[][];
  after: Item[][];
  exceptions: string[];
  screenshot: Shot | undefined;
  takesNextMessage: boolean;
  /** Whether the first answer stays when the second comes. */
  keepsAnswers: boolean;
  /** Where an answer widget takes a follow-up. */
  followsUpIn: "composer" | "second box" | undefined;
  hasNewChat: boolean;
  /** The addresses that the page has called. */
  addresses: string[];
}

/** How the UI looks when nothing goes wrong. Every failing run is compared with this. */
export interface Healthy extends HealthyVisit {
  /** What the page gains by a finished answer, by a run that is going, and by a run with no answer. */
  atRest: Gains;
  atWork: Gains;
  whenEmpty: Gains;
  /** What both finished answers had. */
  always: Gains;
  variation: Variation;
  /** The elements that move only during a run, and the places that have words only then. */
  moving: Set<string>;
  statusSlots: Set<string>;
  hasStop: boolean;
  /** The looks of the buttons that are surely Stop. */
  stopLooks: Set<string>;
  /** A mock's address, for whatever an answer makes the page fetch. */
  probeUrl: string;
}

/** The wait and the pause hold the UI in each of its working states for long enough to be seen. */
export const healthyAnswer = (markers: Markers) => ({
  faults: "wait=400ms pause",
  steps: [{ text: deltasOf(shortAnswer(markers), 3) }],
});

export const emptyAnswer = () => ({ faults: "empty", steps: [{ text: "sample" }] });

/** The page's looks around a healthy run. */
export const usualViews = ({ empty, typed, running, finished }: Healthy): View[] => [empty, typed, running, finished];

function whyUnshown(visit: Visit): string {
  const { first, last } = visit.markers;
  const threw = visit.exceptions[0] ? `, and threw: ${visit.exceptions[0]}` : "";
  return visit.shows(first)
    ? `the page shows only its start${threw}. Its last word, ${last}, is missing, so the UI loses streamed text. Mend that first: look at what draws the Markdown, or watch it with --headed.`
    : `the page did not show it${threw}. Watch it with --headed. If the app needs more of its backend, give it stubs in --responses DIR.`;
}

export async function playHealthy(visit: Visit, onReached?: () => void): Promise<HealthyVisit> {
  const { markers, patience, history } = visit;
  history.length = 0;
  const { empty, typed } = await ask(visit);
  await visit.until(() => isPaused(visit));
  if (await visit.until(() => visit.shows(markers.first), patience.short)) onReached?.();
  const running = await visit.watch(160);
  visit.resumes = true;
  if (!(await visit.until(() => visit.isOver && visit.shows(markers.last), patience.long * 2))) {
    throw new AuditError(`The mock sent a healthy answer, but ${whyUnshown(visit)}`);
  }
  const during = history.splice(0);
  await visit.watch(patience.short);
  const spinners = (view: View): number => view.items.filter(({ kind }) => kind === "motion").length;
  const stops = (view: View): number => view.buttons.filter((button) => button.enabled && saysStop(button)).length;
  await visit.until((view) => spinners(view) <= spinners(empty) && stops(view) <= stops(empty));
  const [finished, after, screenshot] = [visit.view, history.splice(0), await visit.screenshot()];
  const hasSecondBox = visit.site.selectors.followUp !== undefined || secondBox(visit) !== undefined;
  const takesNextMessage = (await askAgain(visit)) === "answered";
  const isFollowUp = visit.runs(markers.nextQuestion)[0]?.route === "follow-up";
  return {
    ...{ empty, typed, running, finished, during, after, screenshot, takesNextMessage, markers },
    run: visit.runs()[0],
    exceptions: visit.exceptions,
    hasNewChat: (await findNewChat(visit)) !== undefined,
    keepsAnswers: visit.shows(markers.last),
    followsUpIn: isFollowUp ? "composer" : hasSecondBox ? "second box" : undefined,
    addresses: visit.outgoing.map(({ address }) => address),
  };
}

export async function playEmpty(visit: Visit): Promise<Gains> {
  const { empty } = await ask(visit);
  await visit.until(() => visit.isOver);
  return gainsOf((await visit.watch(visit.patience.short)).items, empty.items);
}

function without(all: string[], others: string[]): Set<string> {
  const unwanted = new Set(others);
  return new Set(all.filter((one) => !unwanted.has(one)));
}

export function healthyOf(
  one: HealthyVisit,
  other: HealthyVisit,
  whenEmpty: Gains,
  site: Site,
): Omit<Healthy, "probeUrl"> {
  const gains = (moments: (seen: HealthyVisit) => Item[][]): Gains =>
    mostOf([one, other].flatMap((seen) => moments(seen).map((items) => gainsOf(items, seen.empty.items))));
  const otherGains = gainsOf(other.finished.items, other.empty.items);
  const { empty, typed, running, finished } = one;
  const idle = new Set([...empty.buttons, ...typed.buttons].map(lookOf));
  const box = composerIn(running, site);
  const stops = stopButtons(running, [empty, typed, finished], box).filter(
    (button) =>
      !idle.has(lookOf(button)) &&
      (saysStop(button) || (isBeside(button, box) && finished.buttons.some((old) => overlaps(old, button)))),
  );
  const working = [one, other].flatMap(({ during, after }) => [...during, ...after]).flat();
  const moversIn = (items: Item[]): string[] => items.filter(({ kind }) => kind === "motion").map(({ style }) => style);
  const wordSlotsIn = (items: Item[]): string[] =>
    items.filter((item) => item.kind === "text" && keyOf(item)).map(({ slot }) => slot);
  return {
    ...one,
    moving: without(moversIn(working), moversIn(empty.items)),
    statusSlots: without(wordSlotsIn(working), wordSlotsIn(finished.items)),
    takesNextMessage: one.takesNextMessage && other.takesNextMessage,
    atRest: gains(({ typed, finished }) => [typed.items, finished.items]),
    atWork: gains(({ during, after }) => [...during, ...after]),
    whenEmpty,
    always: new Map([...gainsOf(finished.items, empty.items)].filter(([key]) => otherGains.has(key))),
    variation: variationOf([empty.items, other.empty.items], [finished.items, other.finished.items]),
    hasStop: stops.length > 0 || site.selectors.stop !== undefined,
    stopLooks: new Set(stops.map(lookOf)),
  };
}
