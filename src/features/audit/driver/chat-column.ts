// Tells the chat from a list of conversations beside it, which may show the same words.
import type { Locator } from "@playwright/test";
import type { Rect } from "../page/reading.js";
import { composerIn } from "./composer.js";
import { unlessFrozen } from "./view.js";
import type { Visit } from "./visit.js";

/** Whether something lies wholly to the left or to the right of the composer. */
export function isBesideChat({ view, site }: Visit, { left, right }: Pick<Rect, "left" | "right">): boolean {
  const composer = composerIn(view, site)?.spot;
  return composer !== undefined && (right <= composer.left || left >= composer.right);
}

/** The chat's element that has this text. A pane that logs the raw events has it too, and is passed over. */
export async function findText(visit: Visit, text: string): Promise<Locator | undefined> {
  const isLog = (element: Element): boolean =>
    [element, element.parentElement].some((one) => /TEXT_MESSAGE_|"delta"/.test(one?.textContent ?? ""));
  let beside: Locator | undefined;
  for (const frame of visit.page.frames().filter((frame) => frame.url())) {
    const all = await unlessFrozen(frame.getByText(text).locator("visible=true").all());
    for (const found of all.slice(-4).toReversed()) {
      if (await unlessFrozen(found.evaluate(isLog))) continue;
      const box = await unlessFrozen(found.boundingBox());
      if (!box || !isBesideChat(visit, { left: box.x, right: box.x + box.width })) return found;
      beside ??= found;
    }
  }
  return beside;
}
