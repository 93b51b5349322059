// The checks on what a UI says and keeps when a run fails.
import { inWords } from "../comparing/compare.js";
import type { Item } from "../page/reading.js";
import { type Check, casesOf, fail, moot, type Outcome, pass, review, skipped } from "./check.js";
import {
  type Aftermath,
  CUT,
  DROP,
  ERROR_AT_ONCE,
  ERROR_IN_LONG_THREAD,
  ERROR_IN_MID_RUN,
  FAILURES,
  GATEWAY,
  HTTP_ERRORS,
} from "./failing-runs.js";

function leavesSign({ signs, remains, retried, lacksSomething, keptText }: Aftermath): Outcome {
  if (signs.clear.length > 0) return pass(`It shows ${inWords(signs.clear)}.`);
  if (retried) return review("It asked again by itself, and had shown no error when the audit stopped waiting.");
  if (signs.faint.length > 0) return review(`The only sign is ${inWords(signs.faint)}.`);
  if (remains.busy) return fail("No error is shown: it looks as if the run were still going.", remains.spot);
  if (remains.others.length > 0) return review(`The only sign is that ${inWords(remains.others)} stays.`);
  if (lacksSomething) return review("The only sign is that it lacks something which a finished answer has.");
  const message = keptText ? "It looks like a finished answer." : "Nothing on the page says that it failed.";
  return { ...fail(message), passedOver: signs.passedOver.map(({ value }) => value) };
}

function isInView(signs: Item[]): Outcome {
  if (signs.length === 0) return moot("No error was seen.");
  if (signs.some(({ spot }) => !spot?.isAbove)) return pass("The error is where the reader is.");
  return fail(`The error, ${inWords(signs)}, is at the top of the thread, out of view.`, signs[0]?.spot);
}

export const errorShown: Check = {
  id: "error-shown",
  title: "A failed run is shown as failed",
  problem: "A failed run shows no error",
  failsWhen: "`RUN_ERROR`, at once or in mid-run, leaves no sign in view, or freezes the page",
  cure: "Handle the RUN_ERROR event: show its message below the question, and offer a retry.",
  failsOnFreeze: true,
  cases: () => [
    ...casesOf([ERROR_AT_ONCE, ERROR_IN_MID_RUN], leavesSign),
    ...casesOf([ERROR_IN_LONG_THREAD], isInView),
  ],
};

export const httpErrorShown: Check = {
  id: "http-error-shown",
  title: "An HTTP error is shown",
  problem: "An HTTP error shows nothing",
  failsWhen: "A 401, 429, 500 or 502 leaves no sign",
  cure: "Check response.ok before you read the stream. Say what fits the status: log in again, wait a moment, or try again.",
  failsOnFreeze: true,
  cases: () => casesOf(HTTP_ERRORS, leavesSign),
};

export const dropShown: Check = {
  id: "drop-shown",
  title: "A broken connection is shown",
  problem: "A broken connection shows no error",
  failsWhen: "A broken connection looks like a finished answer, or like one that is still going",
  cure: "Catch the error that reading the stream throws. Keep the text so far, say that the connection was lost, and offer a retry.",
  failsOnFreeze: true,
  cases: () => casesOf([DROP], leavesSign),
};

export const cutShown: Check = {
  id: "cut-shown",
  title: "An answer that was cut short is marked",
  problem: "An answer that was cut short is not marked",
  failsWhen: "A stream with no terminal event looks like a finished answer, or like one that is still going",
  cure: "Note whether RUN_FINISHED or RUN_ERROR has come. If the stream closes with neither, say that the answer is incomplete.",
  failsOnFreeze: true,
  cases: () => casesOf([CUT], leavesSign),
};

export const keepsText: Check = {
  id: "keeps-text",
  title: "The text so far survives a failure",
  failsWhen: "The text so far vanishes when the run fails",
  problem: "The text so far vanishes when a run fails",
  cure: "Keep the unfinished message in the thread, and show the error below it.",
  cases: () =>
    casesOf([ERROR_IN_MID_RUN, DROP, CUT], ({ keptText, lostCopy, lostAtNext, afterNext, retried }) => {
      if (keptText === undefined) return skipped("No text was on show before the failure.");
      if (keptText && lostCopy) return review("The text is still on the page, but may have gone from the thread.");
      if (lostAtNext) return { ...review("The text so far goes at the next message."), screenshot: afterNext };
      if (keptText) return pass("The text is still there.");
      return retried ? review("The text went when the UI asked again by itself.") : fail("The text so far vanished.");
    }),
};

export const keepsQuestion: Check = {
  id: "keeps-question",
  title: "The question survives an HTTP error",
  failsWhen: "After an HTTP error the question is neither in the thread nor in the composer",
  problem: "An HTTP error loses the user's question",
  cure: "Leave the question in the thread, or put it back in the composer.",
  cases: (healthy) =>
    casesOf(HTTP_ERRORS, ({ keptQuestion, left, fault }) => {
      if (keptQuestion) return pass("The question is still there.");
      if (left || fault === "http=401") return review("The question is gone. The UI may have ended the session.");
      if (healthy.finished.text.includes(healthy.markers.question)) return fail("The question is gone.");
      return review("The question is gone, but this UI does not show it after a healthy run either.");
    }),
};

export const noRawError: Check = {
  id: "no-raw-error",
  title: "A proxy's error page is not shown",
  failsWhen: "A proxy's HTML is shown, as source or as a page",
  problem: "A proxy's error page is shown to the user",
  cure: "Never show the body of an HTTP error. Say in your own words that the service is unavailable.",
  cases: (healthy) =>
    casesOf([GATEWAY], ({ view }) => {
      const shows = (pattern: RegExp): boolean => pattern.test(view.text) && !pattern.test(healthy.finished.text);
      const spot = view.items.findLast(({ value }) => value.includes("502 Bad Gateway"))?.spot;
      if (shows(/<(html|title|h1)>/)) return fail("The proxy's HTML is shown as source.", spot);
      if (view.items.some(({ heading, value }) => heading && value === "502 Bad Gateway")) {
        return fail("The proxy's HTML is shown as a page.", spot);
      }
      if (shows(/<!doctype/i)) return review("A piece of the proxy's HTML is shown, as in a JSON parse error.");
      return pass("None of the proxy's HTML is shown.");
    }),
};

export const announced: Check = {
  id: "announced",
  title: "An error reaches a screen reader",
  failsWhen: "`review` only: an error is in no live region or alert",
  problem: "A screen reader is not told of an error",
  cure: 'Put the error in an element with role="alert".',
  cases: () =>
    casesOf(FAILURES, ({ signs }) => {
      const all = [...signs.clear, ...signs.faint];
      if (all.some(({ live }) => live)) return pass("The error is in a live region.");
      const [sign] = signs.clear;
      return sign ? review("The error is in no live region or alert.", sign.spot) : moot("No error is shown.");
    }),
};
