import type { Locator } from "@playwright/test";
import { scrollerOf } from "../page/scripts.js";
import type { Visit } from "./visit.js";

/** Where the element is once it has stopped moving. */
export async function steadyTop(visit: Visit, element: Locator): Promise<number> {
  const tops: number[] = [];
  await visit.until(async () => {
    tops.unshift((await element.boundingBox({ timeout: 10_000 }))?.y ?? Number.NaN);
    return tops.length > 2 && tops[0] === tops[1] && tops[1] === tops[2];
  }, visit.patience.short);
  return tops[0] ?? Number.NaN;
}

/** Wheels to the end of whatever holds the element, and leaves the mouse there. It returns the element's top. */
export async function wheelToBottom(visit: Visit, element: Locator): Promise<number> {
  const { page } = visit;
  const area = await (await element.evaluateHandle(scrollerOf)).asElement()?.boundingBox();
  const height = page.viewportSize()?.height ?? 0;
  const [top, bottom] = [Math.max(0, area?.y ?? 0), Math.min(height, (area?.y ?? 0) + (area?.height ?? 0))];
  await page.mouse.move((area?.x ?? 0) + (area?.width ?? 0) / 2, bottom - top > 100 ? (top + bottom) / 2 : height / 2);
  await page.mouse.wheel(0, 10_000);
  return steadyTop(visit, element);
}
