// The checks on what a UI says and keeps when a run fails.
import { inWords } from "../comparing/compare.js";
import { type Check, casesOf, fail, type Outcome, pass, review, skipped } from "./check.js";
import { type Aftermath, CUT, DROP, ERROR_AT_ONCE, ERROR_IN_MID_RUN, GATEWAY, HTTP_ERRORS } from "./failing-runs.js";

function leavesSign({ signs, remains, retried, lacksSomething, keptText }: Aftermath): Outcome {
  if (signs.clear.length > 0) return pass(`It shows ${inWords(signs.clear)}.`);
  if (retried) return review("It asked again by itself, and had shown no error when the audit stopped waiting.");
  if (signs.faint.length > 0) return review(`The only sign is ${inWords(signs.faint)}.`);
  if (remains.busy) return fail("No error is shown: it looks as if the run were still going.");
  if (remains.others.length > 0) return review(`The only sign is that ${inWords(remains.others)} stays.`);
  if (lacksSomething) return review("The only sign is that it lacks something which a finished answer has.");
  const message = keptText ? "It looks like a finished answer." : "Nothing on the page says that it failed.";
  return { ...fail(message), passedOver: signs.passedOver.map(({ value }) => value) };
}

function looksUnfinished(seen: Aftermath): Outcome {
  const outcome = leavesSign(seen);
  return outcome.verdict === "fail" && seen.remains.busy ? review(outcome.message) : outcome;
}

export const errorShown: Check = {
  id: "error-shown",
  title: "A failed run is shown as failed",
  failsWhen: "`RUN_ERROR`, at once or in mid-run, leaves no sign",
  goodUi: "Shows the error next to the question, and offers a retry.",
  hasRecipe: true,
  cases: () => casesOf([ERROR_AT_ONCE, ERROR_IN_MID_RUN], leavesSign),
};

export const httpErrorShown: Check = {
  id: "http-error-shown",
  title: "An HTTP error is shown",
  failsWhen: "A 401, 429, 500 or 502 leaves no sign",
  goodUi: "Says what fits the status: log in again, wait a moment, or try again.",
  hasRecipe: true,
  cases: () => casesOf(HTTP_ERRORS, leavesSign),
};

export const dropShown: Check = {
  id: "drop-shown",
  title: "A broken connection is shown",
  failsWhen: "A broken connection looks like a finished answer",
  goodUi: "Keeps the text so far, says that the connection was lost, and offers a retry.",
  hasRecipe: true,
  cases: () => casesOf([DROP], looksUnfinished),
};

export const cutShown: Check = {
  id: "cut-shown",
  title: "An answer that was cut short is marked",
  failsWhen: "A stream with no terminal event looks like a finished answer",
  goodUi:
    "Marks the answer as incomplete when the stream closes without RUN_FINISHED. The AG-UI client reports nothing.",
  hasRecipe: true,
  cases: () => casesOf([CUT], looksUnfinished),
};

export const keepsText: Check = {
  id: "keeps-text",
  title: "The text so far survives a failure",
  failsWhen: "The text so far vanishes when the run fails",
  goodUi: "Keeps what the user was reading, and shows the error below it.",
  cases: () =>
    casesOf([ERROR_IN_MID_RUN, DROP, CUT], ({ keptText, lostCopy, retried }) => {
      if (keptText === undefined) return skipped("No text was on show before the failure.");
      if (keptText && lostCopy) return review("The text is still on the page, but may have gone from the thread.");
      if (keptText) return pass("The text is still there.");
      return retried ? review("The text went when the UI asked again by itself.") : fail("The text so far vanished.");
    }),
};

export const keepsQuestion: Check = {
  id: "keeps-question",
  title: "The question survives an HTTP error",
  failsWhen: "After an HTTP error the question is neither in the thread nor in the composer",
  goodUi: "Leaves the question in the thread, or puts it back in the composer.",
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
  goodUi: "Says in its own words that the service is unavailable.",
  hasRecipe: true,
  cases: (healthy) =>
    casesOf([GATEWAY], ({ view }) => {
      const shows = (pattern: RegExp): boolean => pattern.test(view.text) && !pattern.test(healthy.finished.text);
      if (shows(/<(html|title|h1)>/)) return fail("The proxy's HTML is shown as source.");
      if (view.items.some(({ heading, value }) => heading && value === "502 Bad Gateway")) {
        return fail("The proxy's HTML is shown as a page.");
      }
      if (shows(/<!doctype/i)) return review("A piece of the proxy's HTML is shown, as in a JSON parse error.");
      return pass("None of the proxy's HTML is shown.");
    }),
};

export const announced: Check = {
  id: "announced",
  title: "An error reaches a screen reader",
  failsWhen: "`review` only: an error is in no live region or alert",
  goodUi: 'Puts the error in an element with role="alert".',
  hasRecipe: true,
  cases: () =>
    casesOf([ERROR_IN_MID_RUN], ({ signs }) => {
      const all = [...signs.clear, ...signs.faint];
      if (all.some(({ live }) => live)) return pass("The error is in a live region.");
      return signs.clear.length > 0
        ? review("The error is in no live region or alert.")
        : skipped("No error is shown.");
    }),
};
