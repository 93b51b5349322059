import type { ElementHandle } from "@playwright/test";
import type { Box } from "../page/reading.js";
import { questionOf } from "./answers.js";
import { StartOver } from "./audit-error.js";
import { sameBox, sendButton } from "./controls.js";
import type { Outgoing } from "./guard.js";
import type { Site } from "./site.js";
import { click, elementAt, elementOf, type InFrame, unlessFrozen, type View } from "./view.js";
import type { Visit } from "./visit.js";

type SendsBy = NonNullable<Site["learned"]["sendsBy"]>;

/** How a message went: the page before it, the page with it typed, and what sending it made the page send. */
export interface Sending {
  arrived: boolean;
  empty: View;
  typed: View;
  outgoing: Outgoing[];
}

/** Gives a text box that takes text, if the latest view has it. */
export type FindBox = (visit: Visit) => Promise<ElementHandle | undefined>;

export interface Message {
  marker?: string;
  /** Default: a question that has the marker. */
  text?: string;
  /** Default: the composer. */
  find?: FindBox;
}

const WAYS: SendsBy[] = ["Enter", "button", "ControlOrMeta+Enter", "Enter", "button"];
/** In milliseconds: how long a UI gets to react to a key or a click before another try. */
const REACTION = 1000;

export function composerIn(view: View, { learned }: Site): InFrame<Box> | undefined {
  return learned.composer && sameBox(view, learned.composer, learned.otherBoxes);
}

export async function namedBox({ page }: Visit, selector: string): Promise<ElementHandle | undefined> {
  const named = await elementAt(page, selector);
  // The selector may name a wrapper, such as a custom element.
  const element = (await named?.$(":is(textarea, input, [contenteditable]):visible")) ?? named;
  return (await element?.isEditable().catch(() => false)) ? element : undefined;
}

export const findComposer: FindBox = async (visit) => {
  if (visit.site.selectors.input) return namedBox(visit, visit.site.selectors.input);
  const box = composerIn(visit.view, visit.site);
  return box?.enabled ? elementOf(box) : undefined;
};

export function boxWith({ boxes }: View, text: string): InFrame<Box> | undefined {
  return boxes.find(({ value }) => value.replace(/\s/g, " ").includes(text));
}

/** Whether the box then holds the text. */
export async function type(visit: Visit, text: string, find = findComposer): Promise<boolean> {
  const element = await find(visit);
  // Some UIs wake their Send button only on a key.
  const typing = element?.fill(text, { timeout: 10_000 }).then(() => visit.page.keyboard.press("End"));
  if (typing) await unlessFrozen(typing.catch(() => {}));
  const box = boxWith(await visit.look(), text);
  if (find === findComposer) visit.site.learned.composer ??= box;
  return box !== undefined;
}

/** Whether it was by a click on a button that nothing yet marks as Send. */
export async function submit(visit: Visit, way: SendsBy, empty: View, text: string): Promise<boolean> {
  if (way !== "button") {
    await unlessFrozen(visit.page.keyboard.press(way));
    return false;
  }
  const { selectors, learned } = visit.site;
  const typed = await visit.watch(100);
  const box = boxWith(typed, text);
  const isNamed = selectors.send !== undefined && box?.id === composerIn(typed, visit.site)?.id;
  const guess = isNamed ? undefined : box && sendButton(empty, typed, box);
  const isGuess = guess?.isSure === false && learned.sendsBy !== "button";
  if (isGuess) await visit.guard.hold("all");
  const element = isNamed ? await elementAt(visit.page, `${selectors.send}`) : guess && (await elementOf(guess.button));
  if (element) await click(element);
  return isGuess;
}

export function carries({ address, body }: Outgoing, marker: string): boolean {
  return address.includes(marker) || body.includes(marker);
}

/**
 * Sends a question. It tries again only while nothing has left the page, so a backend that is not the mock gets one
 * message at most.
 */
export async function send(visit: Visit, message: Message = {}): Promise<Sending> {
  const { marker = visit.markers.question, text = questionOf(marker), find = findComposer } = message;
  const { learned, selectors } = visit.site;
  const known = find !== findComposer ? undefined : selectors.send ? "button" : learned.sendsBy;
  const empty = visit.view;
  const sending: Sending = { arrived: false, empty, typed: empty, outgoing: [] };
  const hasArrived = (): boolean => visit.runs(marker).length > 0;
  const isElsewhere = (): boolean =>
    !hasArrived() && visit.runs("").some(({ request }) => JSON.stringify(request).includes(marker));
  const ways = known ? Array<SendsBy>(visit.patience.long / REACTION).fill(known) : WAYS;
  let hasGuessed = false;
  visit.expect(marker);

  for (const way of ways) {
    if (!(await visit.until(() => find(visit)))) break;
    if (!(await type(visit, text, find))) {
      await visit.watch(REACTION / 2);
      continue;
    }
    sending.typed = await visit.look();
    const earlier = visit.outgoing.length;
    const hasLeft = (view: View): boolean => {
      sending.outgoing = visit.outgoing.slice(earlier);
      const isCleared = !boxWith(view, marker);
      return (
        hasArrived() ||
        sending.outgoing.some((request) => carries(request, marker) || (isCleared && request.method !== "GET")) ||
        (view.text.includes(marker) && !sending.typed.text.includes(marker))
      );
    };
    hasGuessed = (await submit(visit, way, empty, text)) || hasGuessed;
    if (!(await visit.until(hasLeft, REACTION))) continue;
    const isFirst = find === findComposer && learned.sendsBy === undefined;
    // After a guess, what sending needs besides, such as a new thread, was held back. A fresh tab lets it through.
    if (isFirst && hasGuessed && visit.guard.held.length > 0 && !boxWith(visit.view, marker)) {
      learned.sendsBy = way;
      throw new StartOver();
    }
    if (!hasArrived()) await visit.until(() => hasArrived() || (isFirst && isElsewhere()));
    sending.arrived = hasArrived();
    hasLeft(visit.view);
    if (isFirst && (sending.arrived || isElsewhere())) learned.sendsBy = way;
    if (isFirst && isElsewhere()) {
      learned.asksElsewhere = true;
      throw new StartOver();
    }
    break;
  }
  visit.guard.sending = undefined;
  return sending;
}
