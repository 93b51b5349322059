// Says what a page shows that it does not show around a healthy run.
import { isOwnWord } from "../driver/answers.js";
import type { Item } from "../page/reading.js";

/** How many more there are of each thing than there were before the question. */
export type Gains = Map<string, number>;

/**
 * Says whether a thing differs from one healthy visit to the next. It is `noise` if that cannot have to do with a run,
 * as with an id or a tip of the day, and `unsure` if it is in a place where a run's outcome might be written.
 */
export type Variation = (item: Item) => "noise" | "unsure" | undefined;

/** The same for two things that a user would call the same: numbers, ids and the audit's own words are left out. */
export function keyOf({ kind, value }: Item): string {
  if (kind === "paint" || kind === "motion") return `${kind} ${value}`;
  if (kind === "icon") return `icon ${value.includes("//") ? value.replace(/\w*\d\w*/g, "0") : value}`;
  const words = (value.match(/[\w-]*\d[\w-]*|[\p{L}\p{M}_-]+|\.{2,}|\S/gu) ?? []).filter((word) => !isOwnWord(word));
  return words.length > 0 ? `${kind} ${words.map((word) => (/\d/.test(word) ? "0" : word)).join(" ")}` : "";
}

export function gainsOf(items: Item[], before: Item[]): Gains {
  const gains: Gains = new Map();
  for (const key of items.map(keyOf)) gains.set(key, (gains.get(key) ?? 0) + 1);
  for (const key of before.map(keyOf)) gains.set(key, (gains.get(key) ?? 0) - 1);
  gains.delete("");
  return new Map([...gains].filter(([, count]) => count > 0));
}

export function mostOf(all: Gains[]): Gains {
  const most: Gains = new Map();
  for (const gains of all) for (const [key, count] of gains) most.set(key, Math.max(count, most.get(key) ?? 0));
  return most;
}

/** The things of which there are more than any of the usual gains would explain. */
export function beyond(items: Item[], before: Item[], ...usual: Gains[]): Item[] {
  const gains = gainsOf(items, before);
  return items.filter((item) => {
    const key = keyOf(item);
    // Any wrapper adds to the count of a paint, so only a paint that was never seen says something.
    if (
      item.kind === "paint" &&
      (usual.some((one) => one.has(key)) || before.some((old) => old.value === item.value))
    ) {
      return false;
    }
    return (gains.get(key) ?? 0) > Math.max(0, ...usual.map((one) => one.get(key) ?? 0));
  });
}

/** The things that the other visit has in the same place, but with other content. */
function differing([one, other]: [Item[], Item[]], contentOf: (item: Item) => string): Item[] {
  const slots = new Set(other.map(({ slot }) => slot));
  const contents = new Set(other.map((item) => `${item.slot} ${contentOf(item)}`));
  return one.filter(
    (item) =>
      item.kind !== "paint" && keyOf(item) && slots.has(item.slot) && !contents.has(`${item.slot} ${contentOf(item)}`),
  );
}

/** Compares two visits that were treated alike, before their questions and after their answers. */
export function variationOf(before: [Item[], Item[]], after: [Item[], Item[]]): Variation {
  const shapeOf = ({ style, value }: Item): string => `${style} ${value.replace(/[a-z\d]/g, "x")}`;
  const shapes = new Set([before, after].flatMap((pair) => differing(pair, ({ value }) => value).map(shapeOf)));
  const [idle, answered] = [before, after].map((pair) => new Set(differing(pair, keyOf).map(({ slot }) => slot)));
  const stays = ({ slot }: Item): boolean =>
    after.every((items) => items.some((one) => one.slot === slot && keyOf(one)));
  return (item) => {
    // A random id has a digit only by chance, so it is known by its shape. A short number may be an HTTP status.
    if (/^(\D*|[a-z\d]{5,})$/.test(item.value) && shapes.has(shapeOf(item))) return "noise";
    // Starter prompts go with the first question, and their place may then be an error's.
    const rotates = idle?.has(item.slot) && stays(item);
    if (rotates && !item.live) return "noise";
    return rotates || answered?.has(item.slot) ? "unsure" : undefined;
  };
}

/** For a message: the words, or else what kind of thing it is. */
export function inWords(items: Item[]): string {
  const words = [...new Set(items.filter(({ kind }) => kind === "text").map(({ value }) => value))].join(" ");
  if (words) return `“${words.length > 120 ? `${words.slice(0, 119)}…` : words.replace(/(?<!\.)\.$/, "")}”`;
  if (items.some(({ kind }) => kind === "icon")) return "an icon";
  if (items.some(({ kind }) => kind === "spoken")) return "text that only a screen reader gets";
  return items.find(({ kind }) => kind === "motion")?.value ?? "a change of colour or style";
}
