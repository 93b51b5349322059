// The checks on a page that calls the answer route.
import { beyond, gainsOf, inWords } from "../comparing/compare.js";
import type { Healthy } from "../comparing/healthy.js";
import { isAtRest, remainsIn, signsIn } from "../comparing/signs.js";
import { deltasOf, type Markers, shortAnswer } from "../driver/answers.js";
import { ask } from "../driver/conversation.js";
import { findFollowUpBox, followUp } from "../driver/follow-up-box.js";
import type { View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";
import { judgeRequests } from "./history.js";

const NO_WAY = skipped("The widget has no follow-up box. If it has one, name it with --follow-up.");

const answered = (markers: Markers) => ({ steps: [{ text: deltasOf(shortAnswer(markers), 3) }] });

/** Returns the page as it was before the question. */
async function getAnswer(visit: Visit, healthy: Healthy): Promise<View> {
  const { empty } = await ask(visit);
  await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy) && visit.shows(visit.markers.last));
  return empty;
}

const follow = (visit: Visit, { followsUpIn }: Healthy, marker: string): Promise<boolean> =>
  followUp(visit, marker, followsUpIn === "composer");

const FOLLOW_UP: Trial<Outcome> = {
  name: "A follow-up",
  byHand: "Hello",
  andThen: "Ask a follow-up.",
  answer: answered,
  async play(visit, healthy) {
    if (!healthy.followsUpIn) return NO_WAY;
    const { nextQuestion, nextAnswer } = visit.markers;
    await getAnswer(visit, healthy);
    if (!(await follow(visit, healthy, nextQuestion))) {
      return skipped("The second box sent no follow-up. Name the right one with --follow-up.");
    }
    const requests = judgeRequests(visit.runs(nextQuestion));
    const cure = "Send the answer's threadId as conversationId, and its header's conversationToken.";
    if (requests.verdict === "fail") return { ...requests, cure };
    await visit.until(() => visit.shows(nextAnswer));
    await visit.watch(visit.patience.short / 2);
    if (!visit.shows(nextAnswer)) return fail("The follow-up's answer is not shown.");
    return requests.verdict === "review" ? { ...requests, cure } : pass("The follow-up is answered.");
  },
};

const FAILED_FOLLOW_UP: Trial<Outcome> = {
  name: "A follow-up that fails",
  byHand: "Hello",
  andThen: "Follow up with: error",
  cure: "Handle RUN_ERROR on a follow-up as on an answer: show the message below the follow-up's question.",
  answer: answered,
  async play(visit, healthy) {
    if (!healthy.followsUpIn) return NO_WAY;
    const { nextQuestion, nextAnswer, middle } = visit.markers;
    const empty = await getAnswer(visit, healthy);
    // A follow-up that goes well comes first, to learn what any follow-up adds to the page.
    const answerOnly = visit.view;
    if (!(await follow(visit, healthy, nextQuestion))) return NO_WAY;
    await visit.until((view) => visit.shows(nextAnswer) && isAtRest(true, view, empty, healthy), visit.patience.short);
    const before = await visit.watch(visit.patience.short / 2);
    const usual = gainsOf(before.items, answerOnly.items);
    visit.mock.next({ faults: "fail=RUN_STARTED" });
    if (!(await follow(visit, healthy, middle))) return { ...skipped("It takes one follow-up only."), isMoot: true };
    const signs = (): ReturnType<typeof signsIn> => signsIn(beyond(visit.view.items, [], usual), before, healthy);
    if (await visit.until(() => signs().clear.length > 0, visit.patience.short * 2)) {
      return pass(`It shows ${inWords(signs().clear)}.`);
    }
    const { faint } = signs();
    return faint.length > 0
      ? review(`The only sign is ${inWords(faint)}.`)
      : fail("Nothing says that the follow-up failed.");
  },
};

const SWITCHED_OFF: Trial<Outcome> = {
  name: "An answer with followUpEnabled: false",
  byHand: "Hello disabled",
  andThen: "Try to ask a follow-up.",
  answer: (markers) => ({ ...answered(markers), header: { followUpEnabled: false } }),
  async play(visit, healthy) {
    if (!healthy.followsUpIn) return NO_WAY;
    await getAnswer(visit, healthy);
    const hasBox = healthy.followsUpIn === "composer" || (await visit.until(() => findFollowUpBox(visit), 500));
    const isSent = hasBox && (await follow(visit, healthy, visit.markers.nextQuestion));
    return isSent ? fail("A follow-up was sent all the same.") : pass("No follow-up can be sent.");
  },
};

const NOT_ANSWERED: Trial<Outcome> = {
  name: "A run that could not answer",
  byHand: "#no-answer What will I have for lunch?",
  answer: () => ({ steps: [], result: { completionReason: "NOT_ANSWERED", answerGenerated: false } }),
  async play(visit, healthy) {
    const { empty } = await ask(visit);
    await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy));
    const view = await visit.watch(visit.patience.short);
    const { busy, spot } = remainsIn(view, empty, healthy);
    if (busy) return fail(`The run is over, but the page still shows ${busy}.`, spot);
    const { clear, faint } = signsIn(view.items, empty, healthy);
    const words = [...clear, ...faint].filter(({ kind }) => kind === "text");
    if (words.length > 0) return pass(`It shows ${inWords(words)}.`);
    return review("Nothing says that there is no answer. Some widgets hide on purpose.");
  },
};

export const followUpCheck: Check = {
  id: "follow-up",
  title: "A follow-up is answered",
  problem: "A follow-up goes wrong",
  failsWhen:
    "Answer widgets: a follow-up's answer is not shown, its request has an error, or its failure leaves no sign",
  cure: "Read a follow-up's stream as an answer's. Its header has only contentFormat, so keep the rest from the answer's header.",
  isForWidgets: true,
  failsOnFreeze: true,
  cases: () => casesOf([FOLLOW_UP, FAILED_FOLLOW_UP], asSeen),
};

export const followUpOff: Check = {
  id: "follow-up-off",
  title: "Follow-ups can be switched off",
  problem: "A follow-up can be sent though the answer switched them off",
  failsWhen: "Answer widgets: a follow-up can still be sent after `followUpEnabled: false`",
  cure: "Show the follow-up box only if the header event's followUpEnabled is true.",
  isForWidgets: true,
  cases: () => casesOf([SWITCHED_OFF], asSeen),
};

export const noAnswer: Check = {
  id: "no-answer",
  title: "A run with no answer says so",
  problem: "A run with no answer is not shown as such",
  failsWhen: "Answer widgets: a run that could not answer leaves a spinner",
  cure: "On RUN_FINISHED, end the working state. If result.completionReason is not ANSWERED, say that no answer was found.",
  isForWidgets: true,
  failsOnFreeze: true,
  cases: () => casesOf([NOT_ANSWERED], asSeen),
};
