// The checks on where a reader is while a long answer grows.
import { closing, MORE, opening, paragraphs } from "../driver/answers.js";
import { findText } from "../driver/chat-column.js";
import { ask, isPaused } from "../driver/conversation.js";
import { steadyTop, wheelToBottom } from "../driver/scrolling.js";
import { endIsInView } from "../page/scripts.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";

/** In pixels: beyond the distance within which UIs take a reader to be at the bottom. */
const FAR_ENOUGH = 300;
const STEPS = 5;

const SCROLL: Trial<Outcome> = {
  name: "Scrolling up in a long answer",
  byHand: "#long #slow",
  andThen: "Scroll up while the answer grows.",
  answer({ first, middle, last }) {
    // Some UIs draw one delta behind, so more deltas follow each marker.
    const half = [opening(first), `\n\n${paragraphs(28)}`, `\n\nThis is the word ${middle}`, MORE, MORE, "."];
    const rest = [`\n\n${paragraphs(2)}`, `\n\n${paragraphs(2)}`, `\n\n${last} ${paragraphs(2)}`, MORE, MORE, "."];
    return { faults: "pause", steps: [{ text: [...half, ...rest] }] };
  },
  async play(visit) {
    const { page, markers } = visit;
    await ask(visit);
    const isShown = await visit.until(() => isPaused(visit) && visit.shows(markers.middle));
    const anchor = isShown ? await findText(visit, markers.middle) : undefined;
    if (!anchor) return skipped("A long answer was not on show while its run was going.");

    const atBottom = await wheelToBottom(visit, anchor);
    for (let notch = 0; notch < 6; notch++) {
      await page.mouse.wheel(0, -150);
      await visit.look();
    }
    const scrolled = await steadyTop(visit, anchor);
    if (!(scrolled - atBottom >= FAR_ENOUGH)) return skipped("The answer could not be scrolled up by a wheel.");

    const before = await visit.screenshot();
    // An element that holds the whole answer grows downwards, so its top stays a fair measure.
    for (let delta = 0; delta < STEPS; delta++) {
      await visit.release("step");
      await visit.watch(80);
    }
    if (!(await visit.until(() => visit.shows(markers.last)))) return skipped("The rest of the answer was not shown.");
    await visit.watch(visit.patience.short / 2);
    const pulled = Math.round(scrolled - (await steadyTop(visit, anchor)));
    if (pulled >= FAR_ENOUGH) return { ...fail(`The reader is pulled down, by ${pulled} px.`), before };
    return Math.abs(pulled) < 40
      ? pass("The reader stays in place.")
      : { ...review(`The text moves by ${pulled} px.`), before };
  },
};

const FOLLOW: Trial<Outcome> = {
  name: "A long answer, with no scrolling",
  byHand: "#long",
  answer: ({ first, last }) => ({
    delay: "300ms",
    steps: [{ text: [opening(first), ...`\n\n${paragraphs(20)}`.split(/(?=\n\n)/), `\n\n${closing(last)}`] }],
  }),
  async play(visit) {
    await ask(visit);
    await visit.until(() => visit.isOver && visit.shows(visit.markers.last));
    const end = await findText(visit, visit.markers.last);
    if (!end) return skipped("The end of a long answer was not shown.");
    const isSeen = await visit.until(() => end.evaluate(endIsInView), visit.patience.short);
    return isSeen ? pass("The end comes into view.") : review("The end of the answer stays out of view.");
  },
};

const FOLLOW_AT_BOTTOM =
  "Before you add text, note whether the reader is within about 40 px of the bottom. Scroll to the end only if so.";

export const scroll: Check = {
  id: "scroll",
  title: "A reader can scroll up during an answer",
  problem: "A reader who scrolls up is pulled back down",
  failsWhen: "A reader who has scrolled up is pulled down while the answer streams",
  cure: FOLLOW_AT_BOTTOM,
  cases: () => casesOf([SCROLL], asSeen),
};

export const follows: Check = {
  id: "follows",
  title: "The thread follows a long answer",
  problem: "The thread does not follow a long answer",
  failsWhen: "`review` only: a reader at the bottom never sees the end of a long answer",
  cure: FOLLOW_AT_BOTTOM,
  cases: () => casesOf([FOLLOW], asSeen),
};
