// The checks on whether a UI is ready for more after a run, however it ended.

import { beyond, inWords } from "../comparing/compare.js";
import type { Healthy } from "../comparing/healthy.js";
import { type Remains, remainsIn } from "../comparing/signs.js";
import { deltasOf, shortAnswer } from "../driver/answers.js";
import { ask, askAgain, type NextMessage } from "../driver/conversation.js";
import type { Item } from "../page/reading.js";
import {
  asSeen,
  type Case,
  type Check,
  casesOf,
  fail,
  type Outcome,
  pass,
  review,
  skipped,
  type Trial,
} from "./check.js";
import { FAILURES } from "./failing-runs.js";
import { STOP } from "./stop.js";
import { errorInMidCall } from "./tool-calls.js";

function cardHasSettled(spinning: Item[]): Outcome {
  const moving = spinning.find(({ kind }) => kind === "motion");
  if (moving) return fail(`The run has failed, but the page still shows ${inWords([moving])}.`, moving.spot);
  if (spinning.length === 0) return pass("No spinner or Stop is left.");
  return review(`The run has failed, but the page still shows ${inWords(spinning)}.`, spinning[0]?.spot);
}

function hasSettled({ busy, others, spot }: Remains): Outcome {
  if (busy) return fail(`The run is over, but the page still shows ${busy}.`, spot);
  if (others.length > 0) return review(`The page still shows ${inWords(others)}, as it does during a run.`);
  return pass("No spinner or Stop is left.");
}

function goesOn(next: NextMessage | undefined): Outcome {
  if (next === undefined) return skipped("This UI takes no second message, even after a healthy answer.");
  if (next === "answered") return pass("The next message is answered.");
  if (next === "blocked")
    return review("The next message could not be sent. A dialog or a button may want a click first.");
  return fail(next === "unsent" ? "The next message cannot be sent." : "The answer to the next message is not shown.");
}

/** A UI that has no Stop button has no such case. */
function afterStop(healthy: Healthy, judge: (remains: Remains, next: NextMessage | undefined) => Outcome): Case[] {
  return casesOf(healthy.hasStop ? [STOP] : [], ({ outcome, remains, next }) =>
    remains ? judge(remains, next) : outcome,
  );
}

export const FINISHED: Trial<Outcome> = {
  name: "A finished answer",
  byHand: "Hello",
  answer: (markers) => ({ steps: [{ text: deltasOf(shortAnswer(markers), 3) }] }),
  async play(visit, healthy) {
    const { empty } = await ask(visit);
    await visit.until(() => visit.isOver && visit.shows(visit.markers.last));
    const moving = () => beyond(visit.view.items, empty.items).filter(({ kind }) => kind === "motion");
    await visit.until((view) => moving().length === 0 && !remainsIn(view, empty, healthy).busy);
    const outcome = hasSettled({ ...remainsIn(visit.view, empty, healthy), others: [] });
    const left = moving();
    await visit.keepScreenshot();
    if (healthy.takesNextMessage) await askAgain(visit);
    // With no better ending to compare with, a spinner cannot be told from a decoration.
    return outcome.verdict === "pass" && left.length > 0 ? review(`${inWords(left)} goes on.`, left[0]?.spot) : outcome;
  },
};

export const settles: Check = {
  id: "settles",
  title: "The spinner and Stop go when the run ends",
  problem: "A spinner or Stop stays after the run has ended",
  failsWhen: "A spinner, Stop or a spinning tool card is still there after the run has ended, in any way",
  cure: "Leave the working state whenever the stream ends, as in a finally block, and not only on RUN_FINISHED.",
  cases: (healthy) => [
    ...casesOf([FINISHED], asSeen),
    ...casesOf(FAILURES, ({ remains, retried }) =>
      retried && remains.busy ? review("It was still retrying when the audit stopped waiting.") : hasSettled(remains),
    ),
    ...casesOf([errorInMidCall(healthy)], cardHasSettled),
    ...afterStop(healthy, hasSettled),
  ],
};

export const recovers: Check = {
  id: "recovers",
  title: "The next message works after a failure",
  failsWhen: "After any failure, or Stop, the next message cannot be sent or is not answered",
  problem: "The chat is stuck after a failure",
  cure: "Unlock the composer however the run ends, as in a finally block, and start the next run from a clean state.",
  cases: (healthy) => [
    ...casesOf(FAILURES, ({ next, fault, left, retried, remains, afterNext }) => {
      const outcome = { ...goesOn(next), screenshot: afterNext };
      const mayBeMeant = left || /401|429/.test(fault) || (retried && remains.busy);
      if (outcome.verdict !== "fail" || !mayBeMeant) return outcome;
      return { ...outcome, ...review(`${outcome.message} After this failure, that may be on purpose.`) };
    }),
    ...afterStop(healthy, (_, next) => goesOn(next)),
  ],
};
