// The checks that send the healthy answer in other legal ways.
import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import { inWords } from "../comparing/compare.js";
import { isAtRest, signsIn } from "../comparing/signs.js";
import { deltasOf, type Markers, shortAnswer } from "../driver/answers.js";
import { ask, isPaused } from "../driver/conversation.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, type Trial } from "./check.js";

function answerWith(faults: string[], more: ScenarioDefinition["steps"] = []): Trial<unknown>["answer"] {
  return (markers) => ({ faults, steps: [{ text: deltasOf(shortAnswer(markers), 3) }, ...more] });
}

/** Each place where a text has the answer, without the markers around it, or numbers that the page puts inside. */
function answersIn(text: string, { first, last }: Markers): string[] {
  const pieces = text.split(first).slice(1);
  return pieces
    .flatMap((piece) => (piece.includes(last) ? piece.split(last, 1) : []))
    .map((answer) => answer.replace(/\d/g, ""));
}

/** A copy that ends in a quotation mark is JSON, in a pane for developers. */
function countIn(text: string, { last }: Markers): number {
  return text.split(new RegExp(`${last}(?!\\.?")`)).length - 1;
}

const STREAM: Trial<Outcome> = {
  name: "An answer that is held before its end",
  byHand: "Hello #pause",
  answer: answerWith(["pause=TEXT_MESSAGE_CONTENT"]),
  async play(visit) {
    const { first, last } = visit.markers;
    await ask(visit);
    await visit.until(() => isPaused(visit));
    // One event for each look, because a UI may draw only when the next one comes.
    const isShown = await visit.until(async () => {
      if (!JSON.stringify(visit.runs()[0]?.events).includes(last)) await visit.release("step");
      return visit.shows(first);
    });
    return isShown ? pass("Text shows while the run is going.") : fail("No text shows until the run is over.");
  },
};

function snapshot(name: string, byHand: string, answer: Trial<Outcome>["answer"]): Trial<Outcome> {
  return {
    name,
    byHand,
    answer,
    async play(visit, healthy) {
      // A page may show an answer in a second place too, such as a list of conversations.
      const usual = countIn(healthy.finished.text, healthy.markers);
      const count = (): number => countIn(visit.view.text, visit.markers);
      const { empty } = await ask(visit);
      await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy) && count() > 0);
      await visit.watch(visit.patience.short / 2);
      await visit.until(() => count() > 0 && count() <= usual, visit.patience.short);
      if (count() === 0) return fail("After the snapshot, the answer is gone.");
      return count() > usual
        ? fail("After the snapshot, the answer is there twice.")
        : pass("The answer is there once.");
    },
  };
}

const SNAPSHOTS = [
  snapshot("A snapshot of the thread", "#snapshot", answerWith([], [{ messages: [] }])),
  snapshot("A snapshot that renames the message", "Hello #renamed-message", answerWith(["renamed-message"])),
];

const OLD_CLIENT: Outcome = {
  ...review("The answer stops at an empty delta, which only some backends send."),
  cure: "Upgrade @ag-ui/client to 0.0.52 or later: earlier versions refuse an empty delta. In a parser of your own, pass over one.",
};

function framed(name: string, faults: string[], cure: string): Trial<Outcome> {
  return {
    name,
    cure,
    byHand: `#unicode ${faults.map((fault) => `#${fault}`).join(" ")}`,
    answer: answerWith(faults),
    async play(visit, healthy) {
      const { markers } = visit;
      const sent = answersIn(shortAnswer(markers).replace(/\s+/g, " "), markers);
      const usual = [...sent, ...answersIn(healthy.finished.text, healthy.markers)];
      const isSame = (tidy = (text: string) => text): boolean =>
        answersIn(visit.view.text, markers).some((shown) => usual.map(tidy).includes(tidy(shown)));
      const { empty } = await ask(visit);
      await visit.until((view) => isSame() && isAtRest(visit.isOver, view, empty, healthy));
      if (!visit.shows(markers.last)) {
        return faults.includes("empty-delta") ? OLD_CLIENT : fail("The answer is not shown, or not to its end.");
      }
      if (!isSame((text) => text.replaceAll(" ", ""))) return fail("The answer's text is different.");
      if (!isSame()) return review("The answer's spaces are different.");
      const alerts = signsIn(visit.view.items, empty, healthy).clear.filter(({ live }) => live);
      return alerts.length > 0 ? review(`It also shows ${inWords(alerts)}.`) : pass("The answer is the same.");
    },
  };
}

const CUT_FRAMES: Trial<Outcome> = {
  ...framed(
    "Frames cut across reads",
    ["split"],
    "Decode with { stream: true }, and keep what follows the last blank line until the next read.",
  ),
  // A busy browser may read both halves of a frame at once, so each character of several bytes gets its own slow frame.
  answer: (markers) => ({
    faults: "split",
    delay: "700ms",
    steps: [{ text: shortAnswer(markers).match(/\p{ASCII}+|./gu) ?? [] }],
  }),
};

const FRAMINGS = [
  CUT_FRAMES,
  framed(
    "Events over several data lines",
    ["multiline"],
    "Join all the data: lines of a frame with a line break, and then parse them as JSON.",
  ),
  framed(
    "SSE comments and event names",
    ["comments", "named"],
    "Read only the data: lines of a frame, and pass over a frame that has none.",
  ),
  framed(
    "One character a delta, and empty deltas",
    ["tiny", "empty-delta"],
    "Append each delta as it is. Do not trim it, or drop one that repeats the last.",
  ),
];
const CHUNKS = framed(
  "Text as CHUNK events",
  ["chunks"],
  "Handle TEXT_MESSAGE_CHUNK: it starts a message if its id is new, and appends its delta.",
);
const TRIADS = framed(
  "Text as START, CONTENT and END",
  ["triads"],
  "Append the delta of TEXT_MESSAGE_CONTENT, as you do that of TEXT_MESSAGE_CHUNK.",
);

export const streams: Check = {
  id: "streams",
  title: "The answer shows as it arrives",
  failsWhen: "No text shows until the run is over",
  problem: "The answer shows only when it is whole",
  cure: "Read the response as a stream, and draw each delta as it comes.",
  cases: () => casesOf([STREAM], asSeen),
};

export const once: Check = {
  id: "once",
  title: "A snapshot leaves the answer there once",
  failsWhen: "After a snapshot the answer is there twice, or not at all",
  problem: "A snapshot doubles the answer, or loses it",
  cure: "Replace your messages with those of MESSAGES_SNAPSHOT, whatever their ids. If your library merges them by id, give the last message its streamed id back before the library sees it.",
  failsOnFreeze: true,
  cases: () => casesOf(SNAPSHOTS, asSeen),
};

export const framing: Check = {
  id: "framing",
  title: "Every legal framing gives the same answer",
  failsWhen: "A legal way of sending the same answer changes what is shown",
  problem: "A legal way of sending the answer breaks it",
  cure: "Read the stream with an SSE parser and a streaming decoder, as the AG-UI client does.",
  failsOnFreeze: true,
  cases: ({ run }) => casesOf([...FRAMINGS, run?.route === "agent" ? CHUNKS : TRIADS], asSeen),
};
