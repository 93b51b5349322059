// The checks on whether a user can read and type undisturbed.
import type { Locator } from "@playwright/test";
import { deltasOf, paragraphs, questionOf } from "../driver/answers.js";
import { composerIn, type } from "../driver/composer.js";
import { ask, isPaused } from "../driver/conversation.js";
import { runIn, unlessFrozen } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import { longestFreeze, scrollerOf, timeFreezes } from "../page/scripts.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";

/** In pixels: beyond the distance within which UIs take a reader to be at the bottom. */
const FAR_ENOUGH = 300;

async function findText(visit: Visit, text: string): Promise<Locator | undefined> {
  for (const frame of visit.page.frames().filter((frame) => frame.url())) {
    const found = frame.getByText(text).locator("visible=true").last();
    if ((await unlessFrozen(found.count())) > 0) return found;
  }
  return undefined;
}

/** Where the element is once it has stopped moving. */
async function steadyTop(visit: Visit, element: Locator): Promise<number> {
  const tops: number[] = [];
  await visit.until(async () => {
    tops.unshift((await element.boundingBox({ timeout: 10_000 }))?.y ?? Number.NaN);
    return tops.length > 2 && tops[0] === tops[1] && tops[1] === tops[2];
  }, visit.patience.short);
  return tops[0] ?? Number.NaN;
}

const SCROLL: Trial<Outcome> = {
  name: "Scrolling up in a long answer",
  byHand: "#long #slow",
  answer({ first, middle, last }) {
    const half = [first, ` ${paragraphs(36)}`, ` ${middle}`, "."];
    const rest = [`\n\n${paragraphs(2)}`, `\n\n${paragraphs(2)}`, `\n\n${last} ${paragraphs(2)}`, " lorem"];
    return { faults: "pause", steps: [{ text: [...half, ...rest] }] };
  },
  async play(visit) {
    const { page, markers } = visit;
    await ask(visit);
    const isShown = await visit.until(() => isPaused(visit) && visit.shows(markers.middle));
    const anchor = isShown ? await findText(visit, markers.middle) : undefined;
    if (!anchor) return skipped("A long answer was not on show while its run was going.");

    const area = await (await anchor.evaluateHandle(scrollerOf)).asElement()?.boundingBox();
    const height = page.viewportSize()?.height ?? 0;
    const [top, bottom] = [Math.max(0, area?.y ?? 0), Math.min(height, (area?.y ?? 0) + (area?.height ?? 0))];
    await page.mouse.move(
      (area?.x ?? 0) + (area?.width ?? 0) / 2,
      bottom - top > 100 ? (top + bottom) / 2 : height / 2,
    );
    await page.mouse.wheel(0, 10_000);
    const atBottom = await steadyTop(visit, anchor);
    for (let notch = 0; notch < 6; notch++) {
      await page.mouse.wheel(0, -150);
      await visit.look();
    }
    const scrolled = await steadyTop(visit, anchor);
    if (!(scrolled - atBottom >= FAR_ENOUGH)) return skipped("The answer could not be scrolled up by a wheel.");

    const before = await visit.screenshot();
    // An element that holds the whole answer grows downwards, so its top stays a fair measure.
    for (let delta = 0; delta < 3; delta++) {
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

const IME: Trial<Outcome> = {
  name: "Enter while composing Japanese",
  byHand: "Type にほん with a Japanese input method, then press Enter",
  answer: ({ first }) => ({ steps: [{ text: `${first} lorem ipsum.` }] }),
  async play(visit) {
    const { page, markers } = visit;
    if (visit.site.browser.browserType().name() !== "chromium") return skipped("Only Chromium can compose text.");
    if (!(await type(visit, questionOf(markers.question)))) return skipped("The composer did not take the text.");
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    if (!(await visit.until(({ boxes }) => boxes.some(({ value }) => value.includes("にほん"))))) {
      return skipped("The composer did not take composed text.");
    }
    const before = await visit.screenshot();
    // Browsers give the code 229 to a key that the input method has taken.
    await input.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Enter",
      code: "Enter",
      windowsVirtualKeyCode: 229,
    });
    const isSent = (): boolean => visit.runs().length > 0;
    await visit.until(isSent, visit.patience.short);
    // An empty composer means that a request is on its way.
    if (!visit.view.boxes.some(({ value }) => value.includes(markers.question))) await visit.until(isSent);
    if (isSent()) {
      return { ...fail("Enter sent the message, when it was meant to choose a character."), before };
    }
    return pass("Enter does not send while a character is being composed.");
  },
};

/** In milliseconds: a pause that a user who is typing would notice. */
const NOTICEABLE = 250;

const TINY_DELTAS: Trial<Outcome> = {
  name: "A long answer, one character a delta",
  byHand: "#long #tiny #instant",
  runsAlone: true,
  answer: ({ first, last }) => ({
    faults: "pause=RUN_STARTED tiny instant",
    steps: [{ text: deltasOf(`${first} ${paragraphs(8)} ${last}.`, 10) }],
  }),
  async play(visit) {
    await ask(visit);
    await visit.until(() => isPaused(visit));
    const frame = composerIn(visit.view, visit.site)?.frame ?? visit.page.mainFrame();
    await runIn(frame, timeFreezes);
    await visit.release("resume");
    // The audit's own looks would count as the page's work, so Playwright waits for the text.
    const end = frame.getByText(visit.markers.last).first();
    const isShown = await end.waitFor({ state: "attached", timeout: 20_000 }).then(
      () => true,
      () => false,
    );
    if (!isShown) return review("An answer of about 2,400 deltas was not on show after 20 s.");
    const freeze = Math.round(await runIn(frame, longestFreeze));
    return (freeze < NOTICEABLE ? pass : review)(
      `The longest freeze was ${freeze} ms, on about 2,400 deltas sent at once.`,
    );
  },
};

export const scroll: Check = {
  id: "scroll",
  title: "A reader can scroll up during an answer",
  failsWhen: "A reader who has scrolled up is pulled down while the answer streams",
  goodUi: "Follows the answer only while the reader is at the bottom.",
  cases: () => casesOf([SCROLL], asSeen),
};

export const ime: Check = {
  id: "ime",
  title: "Enter can choose a character",
  failsWhen: "Enter sends while a character is being composed",
  goodUi: "Ignores Enter while the event's isComposing is true, as it is when typing Japanese, Chinese or Korean.",
  cases: () => casesOf([IME], asSeen),
};

export const responsive: Check = {
  id: "responsive",
  title: "A long answer does not freeze the page",
  failsWhen: "`review` only: the longest freeze on a long answer in tiny deltas is 250 ms or more",
  goodUi: "Draws at most once a frame, however many deltas arrive.",
  cases: () => casesOf([TINY_DELTAS], asSeen),
};
