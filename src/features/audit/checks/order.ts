import { isAtRest } from "../comparing/signs.js";
import { closing, opening } from "../driver/answers.js";
import { findText } from "../driver/chat-column.js";
import { ask } from "../driver/conversation.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, type Trial } from "./check.js";
import { LOOK_UP } from "./tool-calls.js";

const AROUND_A_CALL: Trial<Outcome> = {
  name: "Text, a tool call, and more text",
  byHand: "#sampler",
  answer: ({ first, last }) => ({ steps: [{ text: opening(first) }, LOOK_UP, { text: closing(last) }] }),
  async play(visit, healthy) {
    const { first, last } = visit.markers;
    const { empty } = await ask(visit);
    await visit.until(
      (view) => isAtRest(visit.isOver, view, empty, healthy) && visit.shows(first) && visit.shows(last),
    );
    const { text } = await visit.watch(visit.patience.short / 2);
    const [one, other] = [await findText(visit, first), await findText(visit, last)];
    if (!visit.shows(first)) return fail("The text before the call is missing.");
    if (!visit.shows(last)) return fail("The text after the call is missing.");
    // The layout decides, because a page may draw its elements in reverse.
    const [upper, lower] = [(await one?.boundingBox())?.y ?? 0, (await other?.boundingBox())?.y ?? 0];
    const isInOrder = upper === lower ? text.indexOf(first) < text.lastIndexOf(last) : upper < lower;
    return isInOrder ? pass("The two texts are in order.") : fail("The text after the call is shown first.");
  },
};

export const order: Check = {
  id: "order",
  title: "Text around a tool call stays in order",
  problem: "Text around a tool call is out of order, or missing",
  failsWhen: "Text, a tool call, then more text: the two texts are shown in the wrong order, or one is missing",
  cure: "A run may have several text messages. Keep each under its own messageId, and add each new one at the end.",
  failsOnFreeze: true,
  cases: () => casesOf([AROUND_A_CALL], asSeen),
};
