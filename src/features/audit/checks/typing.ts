// The checks on whether a user can type undisturbed.
import { closing, deltasOf, opening, paragraphs, questionOf } from "../driver/answers.js";
import { composerIn, type } from "../driver/composer.js";
import { ask, isPaused } from "../driver/conversation.js";
import { runIn } from "../driver/view.js";
import { longestFreeze, timeFreezes, timePlainDrawing } from "../page/scripts.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";

const IME: Trial<Outcome> = {
  name: "Enter while composing Japanese",
  byHand: "にほん",
  andThen: "Use a Japanese input method, and press Enter to choose the characters.",
  answer: ({ first }) => ({ steps: [{ text: opening(first) }] }),
  async play(visit) {
    const { page, markers } = visit;
    if (visit.site.browser.browserType().name() !== "chromium") return skipped("Only Chromium can compose text.");
    if (!(await type(visit, questionOf(markers.question)))) return skipped("The composer did not take the text.");
    visit.expect(markers.question);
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
      return {
        ...fail(
          "Enter sent the message, when it was meant to choose a character.",
          composerIn(visit.view, visit.site)?.spot,
        ),
        before,
      };
    }
    return pass("Enter does not send while a character is being composed.");
  },
};

/** In milliseconds: a pause that a user who is typing would notice. */
const NOTICEABLE = 250;
/** On a busy machine every page freezes, so a freeze must also be this many times a plain page's. */
const TIMES_PLAIN = 5;
const LONG_TEXT = paragraphs(9);

const TINY_DELTAS: Trial<Outcome> = {
  name: "A long answer, one character a delta",
  byHand: "#long #tiny #instant",
  runsAlone: true,
  answer: ({ first, last }) => ({
    faults: "pause=RUN_STARTED tiny instant",
    steps: [{ text: deltasOf(`${opening(first)} ${LONG_TEXT} ${closing(last)}`, 10) }],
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
    await visit.look();
    await visit.keepScreenshot();
    const plainPage = await visit.page.context().newPage();
    const plain = Math.round(await plainPage.evaluate(timePlainDrawing, LONG_TEXT));
    return (freeze < Math.max(NOTICEABLE, plain * TIMES_PLAIN) ? pass : review)(
      `The longest freeze was ${freeze} ms, on about 2,400 deltas sent at once. A plain page took ${plain} ms.`,
    );
  },
};

export const ime: Check = {
  id: "ime",
  title: "Enter can choose a character",
  failsWhen: "Enter sends while a character is being composed",
  problem: "Enter sends while a character is being composed",
  cure: "Ignore Enter while the event's isComposing is true, as it is when typing Japanese, Chinese or Korean. For Safari, also ignore the keyCode 229.",
  cases: () => casesOf([IME], asSeen),
};

export const responsive: Check = {
  id: "responsive",
  title: "A long answer does not freeze the page",
  failsWhen:
    "`review` only: the longest freeze on a long answer in tiny deltas is 250 ms or more, and five times a plain page's",
  problem: "A long answer freezes the page",
  cure: "Draw at most once a frame, however many deltas arrive.",
  cases: () => casesOf([TINY_DELTAS], asSeen),
};
