import type { ElementHandle } from "@playwright/test";
import type { Box } from "../page/reading.js";
import { questionOf } from "./answers.js";
import { sameBox, sendButton } from "./controls.js";
import type { Site } from "./site.js";
import { click, elementAt, elementOf, type InFrame, unlessFrozen, type View } from "./view.js";
import type { Outgoing, Visit } from "./visit.js";

type SendsBy = NonNullable<Site["learned"]["sendsBy"]>;

/** How a message went: the page before it, the page with it typed, and what sending it made the page send. */
export interface Sending {
  arrived: boolean;
  empty: View;
  typed: View;
  outgoing: Outgoing[];
}

const WAYS: SendsBy[] = ["Enter", "button", "ControlOrMeta+Enter", "Enter", "button"];
/** In milliseconds: how long a UI gets to react to a key or a click before another try. */
const REACTION = 1000;

export function composerIn(view: View, { learned }: Site): InFrame<Box> | undefined {
  return learned.composer && sameBox(view, learned.composer, learned.otherBoxes);
}

/** The composer in the latest view, if it takes text. */
export async function findComposer({ page, view, site }: Visit): Promise<ElementHandle | undefined> {
  if (site.selectors.input) {
    const named = await elementAt(page, site.selectors.input);
    // The selector may name a wrapper, such as a custom element.
    const element = (await named?.$(":is(textarea, input, [contenteditable]):visible")) ?? named;
    return (await element?.isEditable().catch(() => false)) ? element : undefined;
  }
  const box = composerIn(view, site);
  return box?.enabled ? elementOf(box) : undefined;
}

/** Whether the composer then holds the text. */
export async function type(visit: Visit, text: string): Promise<boolean> {
  const element = await findComposer(visit);
  // Some UIs wake their Send button only on a key.
  const typing = element?.fill(text, { timeout: 10_000 }).then(() => visit.page.keyboard.press("End"));
  if (typing) await unlessFrozen(typing.catch(() => {}));
  const box = (await visit.look()).boxes.find(({ value }) => value.replace(/\s/g, " ").includes(text));
  visit.site.learned.composer ??= box;
  return box !== undefined;
}

async function submit(visit: Visit, way: SendsBy, empty: View): Promise<void> {
  if (way !== "button") return unlessFrozen(visit.page.keyboard.press(way));
  const { selectors } = visit.site;
  const typed = await visit.watch(100);
  const box = composerIn(typed, visit.site);
  const guess = box && sendButton(empty, typed, box);
  const element = selectors.send ? await elementAt(visit.page, selectors.send) : guess && (await elementOf(guess));
  if (element) await click(element);
}

export function carries({ address, body }: Outgoing, marker: string): boolean {
  return address.includes(marker) || body.includes(marker);
}

/**
 * Sends a question. It tries again only while nothing has left the page, so a backend that is not the mock gets one
 * message at most.
 */
export async function send(visit: Visit, marker = visit.markers.question, triggers = ""): Promise<Sending> {
  const { learned, selectors } = visit.site;
  const known = selectors.send ? "button" : learned.sendsBy;
  const empty = visit.view;
  const sending: Sending = { arrived: false, empty, typed: empty, outgoing: [] };
  const hasArrived = (): boolean => visit.runs(marker).length > 0;
  const ways = known ? Array<SendsBy>(visit.patience.long / REACTION).fill(known) : WAYS;

  for (const way of ways) {
    if (!(await visit.until(() => findComposer(visit)))) break;
    if (!(await type(visit, `${triggers} ${questionOf(marker)}`.trim()))) {
      await visit.watch(REACTION / 2);
      continue;
    }
    sending.typed = await visit.look();
    const earlier = visit.outgoing.length;
    const hasLeft = (view: View): boolean => {
      sending.outgoing = visit.outgoing.slice(earlier);
      const isCleared = !view.boxes.some(({ value }) => value.includes(marker));
      return (
        hasArrived() ||
        sending.outgoing.some((request) => carries(request, marker) || (isCleared && request.method !== "GET")) ||
        (view.text.includes(marker) && !sending.typed.text.includes(marker))
      );
    };
    await submit(visit, way, empty);
    if (!(await visit.until(hasLeft, REACTION))) continue;
    sending.arrived = hasArrived() || (await visit.until(hasArrived));
    hasLeft(visit.view);
    if (sending.arrived) learned.sendsBy ??= way;
    break;
  }
  return sending;
}
