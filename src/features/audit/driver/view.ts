import type { ElementHandle, Frame, Page } from "@playwright/test";
import { show } from "../../../core/text/messages.js";
import { readPage } from "../page/read-page.js";
import type { Box, Button, Control, Item, PageState, Reading, Spot } from "../page/reading.js";
import { readAndKeepReading, stateOfPage } from "../page/scripts.js";
import { AuditError, FrozenError, firstLineOf, within } from "./audit-error.js";

export type InFrame<T> = T & { frame: Frame };

/** What the page and its frames show at one moment. */
export interface View extends Reading {
  boxes: InFrame<Box>[];
  buttons: InFrame<Button>[];
  /** What was on show between the view before and this one. */
  missed: Item[][];
}

const FROZEN_SECONDS = 15;
const STATE = `(${stateOfPage})()`;

export function unlessFrozen<T>(work: Promise<T>): Promise<T> {
  const message = `The page did not respond for ${FROZEN_SECONDS} s. Open it with --headed to see what it is doing.`;
  return within(FROZEN_SECONDS * 1000, work, () => new FrozenError(message));
}

/** Runs a function in a frame, on what the audit keeps there. */
export function runIn<T>(frame: Frame, script: (state: PageState) => T): Promise<T> {
  return unlessFrozen(frame.evaluate<T>(`(${script})(${STATE})`));
}

async function readFrame(frame: Frame): Promise<{ reading: Reading; missed: Item[][] } | undefined> {
  try {
    const corner = frame.parentFrame() && frame.url() && (await (await frame.frameElement()).boundingBox());
    if (frame.parentFrame() && !(corner && corner.width > 0 && corner.height > 0)) return undefined;
    const json = await frame.evaluate<string>(`(${readAndKeepReading})(${STATE}, ${readPage})`);
    if (!corner) return JSON.parse(json);
    // A spot is for a screenshot, which is of the whole page.
    const moved = ({ left, top, right, bottom, ...rest }: Spot): Spot => {
      return {
        ...rest,
        left: left + corner.x,
        right: right + corner.x,
        top: top + corner.y,
        bottom: bottom + corner.y,
      };
    };
    return JSON.parse(json, (key, value) => (key === "spot" ? moved(value) : value));
  } catch (error) {
    // A frame that is going to another address shows nothing for the moment.
    if (frame.parentFrame() || /navigat|context/i.test(String(error))) return undefined;
    throw error;
  }
}

export async function viewOf(page: Page): Promise<View> {
  if (page.isClosed()) throw new AuditError("The page or the browser was closed.");
  const frames = page.frames();
  const found = await unlessFrozen(Promise.all(frames.map(readFrame)));
  const readings = frames.flatMap((frame, index) => (found[index] ? [{ ...found[index].reading, frame }] : []));
  return {
    text: readings.map(({ text }) => text).join(" "),
    items: readings.flatMap(({ items }) => items),
    boxes: readings.flatMap(({ boxes, frame }) => boxes.map((box) => ({ ...box, frame }))),
    buttons: readings.flatMap(({ buttons, frame }) => buttons.map((button) => ({ ...button, frame }))),
    hasPassword: readings.some(({ hasPassword }) => hasPassword),
    hasModal: readings.some(({ hasModal }) => hasModal),
    missed: found.flatMap((one, index) =>
      (one?.missed ?? []).map((items) =>
        found.flatMap((other, at) => (at === index ? items : (other?.reading.items ?? []))),
      ),
    ),
  };
}

export async function elementOf({ frame, id }: InFrame<Control>): Promise<ElementHandle | undefined> {
  const handle = await unlessFrozen(frame.evaluateHandle(`${STATE}.elements[${id}]?.deref()`));
  return handle.asElement() ?? undefined;
}

/** The first visible match of a user's selector, in any frame. */
export async function elementAt(page: Page, selector: string): Promise<ElementHandle | undefined> {
  for (const frame of page.frames().filter((frame) => frame.url())) {
    const finding = frame.$(`${selector} >> visible=true`).catch((error: unknown) => {
      if (!/selector/i.test(firstLineOf(error))) return undefined;
      throw new AuditError(`${show(selector)} is not a selector: ${firstLineOf(error)}.`);
    });
    const element = await unlessFrozen(finding);
    if (element) return element;
  }
  return undefined;
}

/** A toast or a banner may cover a button, where a user would wait for it or close it. */
export async function click(element: ElementHandle): Promise<void> {
  const clicked = element.click({ timeout: 2000, trial: true }).then(
    () => element.click({ force: true }),
    () => element.dispatchEvent("click"),
  );
  // A button that has gone in the meantime shows in what follows.
  await unlessFrozen(clicked.catch(() => {}));
}
