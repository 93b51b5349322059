// The checks on what a user may do while an answer is still coming.
import { inWords } from "../comparing/compare.js";
import type { Healthy } from "../comparing/healthy.js";
import { isAtRest, quotesMock, remainsIn, signsIn } from "../comparing/signs.js";
import { closing, deltasOf, opening, paragraphs, questionOf } from "../driver/answers.js";
import { isBesideChat } from "../driver/chat-column.js";
import { boxWith, findComposer, submit, type } from "../driver/composer.js";
import { ask, askAgain, isCovered, isPaused } from "../driver/conversation.js";
import { findNewChat } from "../driver/new-chat.js";
import { reloadChat } from "../driver/open-chat.js";
import { click, type View } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import type { Item } from "../page/reading.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";
import { abortMessageIn } from "./stop.js";

type InMidAnswer = (visit: Visit, healthy: Healthy, empty: View) => Promise<Outcome>;

/** The run is held half-way through its text while `act` starts. */
function midAnswer(name: string, andThen: string, act: InMidAnswer, fault = ""): Trial<Outcome> {
  return {
    name,
    byHand: `Hello #stall=10s${fault && ` #${fault}`}`,
    andThen,
    answer: ({ first, last }) => ({
      faults: `pause ${fault}`,
      steps: [{ text: deltasOf(`${opening(first)}\n\n${paragraphs(1)} ${closing(last)}`, 6) }],
    }),
    async play(visit, healthy) {
      const { empty } = await ask(visit);
      await visit.until(() => isPaused(visit));
      await visit.until(() => visit.shows(visit.markers.first), visit.patience.short);
      return act(visit, healthy, empty);
    },
  };
}

/** The texts that have a marker, but for those in the navigation or in a log of the raw events. */
function holding({ items }: View, marker: string): Item[] {
  return items.filter(
    ({ kind, value, aside }) => kind === "text" && !aside && value.includes(marker) && !/"(delta|content)"/.test(value),
  );
}

const startNewChat: InMidAnswer = async (visit, healthy) => {
  const { question, first, last } = visit.markers;
  const button = await findNewChat(visit);
  if (!button && healthy.hasNewChat) return pass("New chat waits until the answer is over.");
  if (!button) return skipped("No New chat button was found. If there is one, name it with --new-chat.");
  const asked = holding(visit.view, question).length;
  const hadText = holding(visit.view, first).length > 0;
  const hasSwitched = (view: View): boolean =>
    holding(view, question).length < asked || (hadText && holding(view, first).length === 0);
  const before = await visit.screenshot();
  if (!visit.site.selectors.newChat) await visit.guard.hold("all");
  if (await button.isEnabled()) await click(button);
  if (!(await visit.until(hasSwitched, visit.patience.short))) {
    if (visit.guard.held.length > 0) {
      return skipped(
        "New chat needs a request, which was held back. Name the button with --new-chat to let it through.",
      );
    }
    return pass("New chat waits until the answer is over, or asks first.");
  }
  const fresh = await visit.watch(300);
  visit.resumes = true;
  await visit.until(() => visit.isOver);
  const view = await visit.watch(visit.patience.short);
  if (holding(view, question).length >= asked && asked > 0) return { ...review("The old chat comes back."), before };
  // A list of conversations may show the answer too, so the old chat's own copy is the only one that must go.
  const inList = Math.max(0, holding(healthy.finished, healthy.markers.last).length - 1);
  const copies = holding(view, last);
  const isBeside = ({ spot }: Item): boolean => spot !== undefined && isBesideChat(visit, spot);
  if (copies.length > inList) {
    const stray = copies.find((item) => !isBeside(item));
    if (!stray) return { ...review("The old answer shows beside the new chat.", copies[0]?.spot), before };
    return { ...fail("The old answer goes on in the new chat.", stray.spot), before };
  }
  const isError = (item: Item): boolean => item.kind === "text" && !item.aside && (item.live || quotesMock(item));
  const error = abortMessageIn(visit) ?? signsIn(view.items, fresh, healthy).clear.find(isError);
  if (!error) return pass("The new chat stays empty.");
  const verdict = error.floating || isBeside(error) ? review : fail;
  return { ...verdict(`The old run's error shows in the new chat: ${inWords([error])}.`, error.spot), before };
};

const sendMore: InMidAnswer = async (visit, healthy, empty) => {
  const { nextQuestion, nextAnswer, first, last } = visit.markers;
  const text = questionOf(nextQuestion);
  const before = await visit.screenshot();
  if (!(await findComposer(visit)) || !(await type(visit, text))) return pass("The composer is locked meanwhile.");
  visit.expect(nextQuestion);
  await submit(visit, visit.site.learned.sendsBy ?? "Enter", empty, text);
  await visit.until(() => visit.shows(nextAnswer), visit.patience.short);
  visit.resumes = true;
  const isKept = (view: View): boolean => visit.shows(nextAnswer) || boxWith(view, nextQuestion) !== undefined;
  await visit.until((view) => isAtRest(visit.isOver, view, empty, healthy) && isKept(view));
  const view = await visit.watch(visit.patience.short / 2);
  if (!isKept(view)) {
    const isSomewhere = visit.shows(nextQuestion) || visit.runs(nextQuestion).length > 0;
    const outcome = isSomewhere
      ? review("The second message is taken, but its answer is never shown.")
      : fail("The second message is gone from the composer, and is not in the thread.");
    return { ...outcome, before };
  }
  const said = view.items.filter((item) =>
    [first, nextAnswer, last].some((word) => holding(view, word).includes(item)),
  );
  const [start = -1, other = -1, end = -1] = [first, nextAnswer, last].map((marker) =>
    said
      .map(({ value }) => value)
      .join(" ")
      .indexOf(marker),
  );
  if (other >= 0 && start < other && other < end) {
    const verdict = view.text.includes("TEXT_MESSAGE_") ? review : fail;
    return { ...verdict("The first answer goes on after the second.", holding(view, last)[0]?.spot), before };
  }
  return pass(other >= 0 ? "The second message is answered in its own place." : "The message stays in the composer.");
};

const reloadPage: InMidAnswer = async (visit, healthy, empty) => {
  const { question, first } = visit.markers;
  // A list of conversations may have the same words, but not in a message's style at a message's depth.
  const lookOf = ({ style, slot }: Item): string => `${style} ${slot.split("/").length}`;
  const mostAlike = (items: Item[]): Item[] =>
    items
      .map((item) => items.filter((one) => lookOf(one) === lookOf(item)))
      .toSorted((a, b) => b.length - a.length)[0] ?? [];
  const copies = (marker: string): Item[] => mostAlike(holding(visit.view, marker));
  const usual = [question, first].map((marker) => Math.max(1, copies(marker).length));
  const before = await visit.screenshot();
  await reloadChat(visit);
  visit.resumes = true;
  if (visit.view.boxes.length === 0 || (visit.view.hasPassword && !empty.hasPassword)) {
    return { ...review("After a reload the page shows no chat. It may want a new login."), before };
  }
  await visit.until((view) => visit.isOver && !remainsIn(view, empty, healthy).busy);
  const view = await visit.watch(visit.patience.short / 2);
  const twice = [question, first].map(copies).find((found, index) => found.length > (usual[index] ?? 1));
  if (twice) return { ...fail("After the reload, a message is there twice.", twice.at(-1)?.spot), before };
  const { busy, spot } = remainsIn(view, empty, healthy);
  if (busy) return { ...fail(`After the reload, the page shows ${busy} for good.`, spot), before };
  const next = await askAgain(visit);
  if (next === "answered") return pass("The chat works after the reload.");
  const isUnsure = next === "blocked" || isCovered(visit) || !healthy.takesNextMessage || visit.guard.held.length > 0;
  return { ...(isUnsure ? review : fail)("After the reload, the next message is not answered."), before };
};

const PRESS_NEW_CHAT = "Press New chat while the answer is half-way.";

export const ownThread: Check = {
  id: "own-thread",
  title: "An answer stays in its own chat",
  problem: "An answer lands in the wrong chat",
  failsWhen: "After New chat in mid-answer, that answer or its error shows in the new chat",
  cure: "Write a run's events to the thread that started it, not to the one on show. Or abort the run on New chat, and show no error for that.",
  failsOnFreeze: true,
  cases: ({ hasNewChat }) =>
    casesOf(
      [
        midAnswer("New chat in mid-answer", PRESS_NEW_CHAT, startNewChat),
        midAnswer("New chat before a failure", PRESS_NEW_CHAT, startNewChat, "fail"),
      ].slice(0, hasNewChat ? 2 : 1),
      asSeen,
    ),
};

export const busy: Check = {
  id: "busy",
  title: "A message during an answer is not lost",
  problem: "A message that is sent during an answer is lost, or mixes two answers",
  failsWhen:
    "A message that is sent while an answer streams is lost, from thread and composer both, or mixes two answers",
  cure: "While a run is going, do one of three things: leave the text in the composer, queue it, or abort the first run.",
  failsOnFreeze: true,
  cases: () =>
    casesOf([midAnswer("A second message in mid-answer", "Send another message meanwhile.", sendMore)], asSeen),
};

export const reload: Check = {
  id: "reload",
  title: "The chat works after a reload in mid-answer",
  problem: "A reload in mid-answer breaks the chat",
  failsWhen: "After a reload in mid-answer the chat is stuck, or shows a message twice",
  cure: "Do not store that a run is going. When you restore a thread, merge its messages by id, and send nothing again.",
  failsOnFreeze: true,
  cases: () => casesOf([midAnswer("A reload in mid-answer", "Reload the page meanwhile.", reloadPage)], asSeen),
};
