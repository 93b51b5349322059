// The ways in which a run can fail, and what the audit notes after each.

import { beyond } from "../comparing/compare.js";
import { type Healthy, usualViews } from "../comparing/healthy.js";
import {
  isAtRest,
  lacksSomething,
  quotesMock,
  type Remains,
  remainsIn,
  type Signs,
  signsIn,
} from "../comparing/signs.js";
import { closing, deltasOf, firstHalf, opening, paragraphs, shortAnswer } from "../driver/answers.js";
import { findText } from "../driver/chat-column.js";
import { ask, askAgain, isPaused, type NextMessage } from "../driver/conversation.js";
import { wheelToBottom } from "../driver/scrolling.js";
import type { View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import type { Item } from "../page/reading.js";
import type { Shot } from "../report/report.js";
import type { Trial } from "./check.js";

export interface Aftermath {
  fault: string;
  view: View;
  signs: Signs;
  remains: Remains;
  /** Whether the UI sent the question again by itself. */
  retried: boolean;
  /** Whether the page went to another address, as to a login. */
  left: boolean;
  /** Undefined where no text was on show before the failure. */
  keptText: boolean | undefined;
  /** Whether it is in fewer places than before, or only in the navigation, as in a list of conversations. */
  lostCopy: boolean;
  keptQuestion: boolean;
  lacksSomething: boolean;
  next: NextMessage | undefined;
  afterNext: Shot | undefined;
  /** Whether the text so far went when the next message was answered, though a finished answer stays. */
  lostAtNext: boolean;
}

export async function watchAftermath(visit: Visit, before: View, healthy: Healthy): Promise<Signs> {
  const seen: Item[] = [];
  // Words in the place of "Thinking" may be another way to say that, so they count only if they stay.
  const isStatus = (item: Item): boolean => healthy.statusSlots.has(item.slot) && !quotesMock(item);
  const hasSign = (): boolean => {
    for (const items of visit.history.splice(0)) seen.push(...signsIn(items, before, healthy).clear);
    return !seen.every(isStatus);
  };
  const rests = (view: View): boolean => isAtRest(visit.isOver, view, before, healthy);
  await visit.until(rests);
  await visit.until(hasSign, visit.patience.short);
  if (visit.runs().length > 1) await visit.until((view) => hasSign() && rests(view));
  // A sign often comes just before the UI's other changes.
  const { items } = await visit.watch(240);
  hasSign();
  const { clear, faint, passedOver } = signsIn(items, before, healthy);
  return {
    clear: [...seen.filter((item) => !isStatus(item)), ...clear],
    faint: [...faint, ...seen.filter(isStatus)],
    passedOver,
  };
}

function failing(name: string, fault: string, isMidRun = false): Trial<Aftermath> {
  return {
    name,
    byHand: `Hello #${fault}`,
    answer(markers) {
      // The fault strikes half-way, so the UI gets exactly the healthy run's text.
      const text = firstHalf(deltasOf(shortAnswer(markers), 3));
      return { faults: isMidRun ? `pause ${fault}` : fault, steps: [{ text }] };
    },
    async play(visit, healthy) {
      const { first, question } = visit.markers;
      visit.history.length = 0;
      const { empty } = await ask(visit);
      if (isMidRun) {
        await visit.until(() => isPaused(visit));
        await visit.until(() => visit.shows(first), visit.patience.short);
        visit.history.length = 0;
      }
      const copies = (): number => visit.view.text.split(first).length - 1;
      const hadCopies = copies();
      visit.resumes = true;
      const signs = await watchAftermath(visit, empty, healthy);
      const { view } = visit;
      const holders = view.items.filter(({ value }) => value.includes(first));
      const seen = {
        fault,
        view,
        signs,
        remains: remainsIn(view, empty, healthy),
        retried: visit.runs().length > 1,
        left:
          (view.hasPassword && !empty.hasPassword) || (view.boxes.length === 0 && visit.page.url() !== visit.site.url),
        keptText: hadCopies > 0 ? visit.shows(first) : undefined,
        lostCopy: copies() < hadCopies || (holders.length > 0 && holders.every(({ aside }) => aside)),
        keptQuestion: visit.shows(question) || view.boxes.some(({ value }) => value.includes(question)),
        lacksSomething: isMidRun && visit.shows(first) && lacksSomething(view, empty, healthy),
      };
      await visit.keepScreenshot();
      const next = healthy.takesNextMessage ? await askAgain(visit, usualViews(healthy)) : undefined;
      const lostAtNext = next === "answered" && healthy.keepsAnswers && seen.keptText === true && !visit.shows(first);
      return {
        ...seen,
        next,
        lostAtNext,
        afterNext: next === "answered" && !lostAtNext ? undefined : await visit.screenshot(),
      };
    },
  };
}

export const ERROR_AT_ONCE = failing("RUN_ERROR at once", "fail=RUN_STARTED");
export const ERROR_IN_MID_RUN = failing("RUN_ERROR in mid-run", "fail", true);
export const DROP = failing("A broken connection", "drop", true);
export const CUT = failing("No terminal event", "cut", true);
export const GATEWAY = failing("A proxy's 502 page", "gateway");
export const HTTP_ERRORS = [...[401, 429, 500].map((status) => failing(`HTTP ${status}`, `http=${status}`)), GATEWAY];
export const FAILURES = [ERROR_AT_ONCE, ERROR_IN_MID_RUN, ...HTTP_ERRORS, DROP, CUT];

/** It gives the signs of the failure, as a reader at the end of the thread has them. */
export const ERROR_IN_LONG_THREAD: Trial<Item[]> = {
  name: "RUN_ERROR at the end of a long answer",
  byHand: "#long #fail",
  cure: "Show the error below the last message or beside the composer, or scroll it into view.",
  answer: ({ first, last }) => ({
    faults: "pause fail",
    steps: [{ text: firstHalf([opening(first), `\n\n${paragraphs(20)}`, `\n\n${closing(last)}`, " It"]) }],
  }),
  async play(visit, healthy) {
    const { empty } = await ask(visit);
    await visit.until(() => isPaused(visit));
    await visit.until(() => visit.shows(visit.markers.last), visit.patience.short);
    const end = await findText(visit, visit.markers.last);
    if (end) await wheelToBottom(visit, end);
    const before = await visit.look();
    // A long thread has words and buttons of its own, which are no sign.
    const isNew = (item: Item): boolean => beyond([...empty.items, item], before.items).includes(item);
    visit.resumes = true;
    await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy), visit.patience.short);
    visit.history.length = 0;
    const signs = (items: Item[]): Item[] => signsIn(items, empty, healthy).clear.filter(isNew);
    await visit.until(({ items }) => signs(items).length > 0, visit.patience.short);
    // A page may scroll to its error a moment later.
    await visit.until(({ items }) => signs(items).some(({ spot }) => !spot?.isAbove), visit.patience.short);
    return visit.history.flatMap(signs);
  },
};
