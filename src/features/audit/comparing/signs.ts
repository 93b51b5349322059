// Sorts what a page shows after a run into signs of a failure and remains of its working state.

import { lookOf, saysStop } from "../driver/controls.js";
import type { View } from "../driver/view.js";
import type { Item, Spot } from "../page/reading.js";
import { beyond, gainsOf, inWords, keyOf } from "./compare.js";
import type { Healthy } from "./healthy.js";

export interface Signs {
  /** Words or a picture that no healthy run had. */
  clear: Item[];
  /** Differences that a user might not take for a failure. */
  faint: Item[];
  /** New words in a place whose words change by themselves. */
  passedOver: Item[];
}

export interface Remains {
  /** A spinner or Stop, in words. */
  busy: string | undefined;
  /** Anything else that a healthy run shows only while it is going. */
  others: Item[];
  /** Where the spinner or Stop is. */
  spot: Spot | undefined;
}

/** The mock's error messages name their fault. */
export function quotesMock({ kind, value }: Item): boolean {
  return kind === "text" && /#(fail|http)/.test(value);
}

/** Words that trail off, as "Thinking…" does in any language, stand for a spinner. */
export function isSpinner({ kind, value }: Item): boolean {
  return kind === "motion" || (kind === "text" && /(\.\.|…)$/.test(value));
}

/** Whether it is the start of words that a healthy run brings, as when a page types them out. */
function isHalfTyped(item: Item, { atWork }: Healthy): boolean {
  const key = keyOf(item);
  return item.kind === "text" && [...atWork.keys()].some((whole) => whole !== key && whole.startsWith(key));
}

export function signsIn(items: Item[], before: View, healthy: Healthy): Signs {
  const signs: Signs = { clear: [], faint: [], passedOver: [] };
  for (const item of beyond(items, before.items, healthy.atRest, healthy.atWork)) {
    const isQuoted = quotesMock(item);
    const varies = isQuoted ? undefined : healthy.variation(item);
    const isAlsoForEmpty = !isQuoted && healthy.whenEmpty.has(keyOf(item));
    if (varies === "noise" && item.kind === "text") signs.passedOver.push(item);
    if (varies === "noise" || (isAlsoForEmpty && item.kind === "paint")) continue;
    const isDoubtful = varies || isAlsoForEmpty || isSpinner(item) || isHalfTyped(item, healthy);
    const isClear = (item.kind === "text" || item.kind === "icon") && !isDoubtful;
    signs[isClear ? "clear" : "faint"].push(item);
  }
  return signs;
}

export function remainsIn(view: View, before: View, healthy: Healthy): Remains {
  const left = beyond(view.items, before.items, healthy.atRest).filter(
    (item) => healthy.atWork.has(keyOf(item)) && !["paint", "spoken"].includes(item.kind) && !healthy.variation(item),
  );
  // An error's own icon may pulse with the same animation as a spinner.
  const moved = (item: Item): boolean => healthy.moving.has(item.style);
  const spinners = left.filter((item) => isSpinner(item) && (item.kind !== "motion" || moved(item)));
  // A Stop that is left over counts even if it is disabled, unless the page has one at rest too.
  const isAtRestToo = (look: string): boolean => healthy.finished.buttons.some((button) => lookOf(button) === look);
  const stop = view.buttons.find(
    (button) =>
      healthy.stopLooks.has(lookOf(button)) ||
      (saysStop(button) && healthy.stopLooks.has(lookOf({ ...button, enabled: true })) && !isAtRestToo(lookOf(button))),
  );
  const busy = [spinners.length > 0 && `a sign of work (${inWords(spinners)})`, stop && "Stop"].filter(Boolean);
  return { busy: busy.join(" and ") || undefined, others: left, spot: (spinners[0] ?? stop)?.spot };
}

/** Whether the page lacks words or pictures that every finished answer had. */
export function lacksSomething(view: View, before: View, healthy: Healthy): boolean {
  const gains = gainsOf(view.items, before.items);
  return healthy.finished.items.some((item) => {
    const key = keyOf(item);
    return /^(text|icon) /.test(key) && healthy.always.has(key) && !gains.has(key) && !healthy.variation(item);
  });
}

/** Whether the runs are over and the page has left its working state. */
export function isAtRest(isOver: boolean, view: View, before: View, healthy: Healthy): boolean {
  const { busy, others } = remainsIn(view, before, healthy);
  return isOver && !busy && others.length === 0;
}
