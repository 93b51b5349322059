import type { Page } from "@playwright/test";
import type { Rect, Spot } from "../page/reading.js";
import type { Shot } from "../report/report.js";
import type { View } from "./view.js";

const MARGIN = 24;
const SMALLEST = { width: 420, height: 260 };

export const isInView = ({ left, top, right, bottom }: Rect): boolean => right > left && bottom > top;

/** From where to where a picture goes along one side of the page. */
function spanOf(starts: number[], ends: number[], least: number, size: number): [number, number] {
  const [start, end] = [Math.max(0, Math.min(...starts) - MARGIN), Math.min(size, Math.max(...ends) + MARGIN)];
  const length = Math.min(size, Math.max(least, end - start));
  const from = Math.max(0, Math.min(size - length, (start + end - length) / 2));
  return [Math.floor(from), Math.floor(from + length)];
}

/** The chat is the text boxes, and what the page has gained since it was opened. */
function chatIn(view: View, opened: View, { width, height }: { width: number; height: number }): Rect {
  const old = new Set(opened.items.map(({ kind, value }) => `${kind} ${value}`));
  const gained = view.items.filter(({ kind, value, aside }) => !aside && !old.has(`${kind} ${value}`));
  const spots = [...gained, ...view.boxes, ...opened.boxes].flatMap(({ spot }) => (spot && isInView(spot) ? spot : []));
  if (spots.length === 0 || view.boxes.length === 0) return { left: 0, top: 0, right: width, bottom: height };
  const beside = view.buttons
    .map(({ spot }) => spot)
    .filter((button) => isInView(button) && view.boxes.some(({ spot }) => Math.abs(spot.bottom - button.bottom) < 60));
  const sides = (side: keyof Rect): number[] => [...spots, ...beside].map((spot) => spot[side]);
  const [left, right] = spanOf(sides("left"), sides("right"), SMALLEST.width, width);
  const [top, bottom] = spanOf(sides("top"), sides("bottom"), SMALLEST.height, height);
  return { left, top, right, bottom };
}

/** Of the chat alone, so that it is large enough to read. A page that has frozen gives none. */
export async function shotOf(
  page: Page,
  view: View,
  opened: View,
  newest: Spot | undefined,
): Promise<Shot | undefined> {
  const size = page.viewportSize();
  if (!size) return undefined;
  const area = chatIn(view, opened, size);
  const clip = { x: area.left, y: area.top, width: area.right - area.left, height: area.bottom - area.top };
  const jpeg = await pictureOf(page, 10_000, clip);
  return jpeg && { jpeg, area, outline: newest };
}

export function pictureOf(
  page: Page,
  timeout: number,
  clip?: { x: number; y: number; width: number; height: number },
): Promise<Buffer | undefined> {
  return page.screenshot({ type: "jpeg", quality: 70, caret: "initial", timeout, clip }).catch(() => undefined);
}
