import type { Place } from "./job.js";
import { type Schema, textsAt } from "./schema.js";
import WORDS from "./words.json" with { type: "json" };

/** Each key lists the names that call for its values. Lists that belong together are in the same order. */
type Topics<Value> = Record<string, Value[]>;

/** These names say little, so the description and the parent's name are asked first. */
const VAGUE = /^(name|value|code|text|item|data|number)$/;

export const wordsOf = (text: unknown): string[] =>
  String(text)
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

function valuesFor<Value>(topics: Topics<Value>, parts: Schema[], { path, about }: Place): Value[] | undefined {
  const [own = [], parent = []] = path
    .filter((key) => typeof key === "string")
    .slice(-2)
    .reverse()
    // In `pricePerNight`, the topic is the price.
    .map((key) =>
      wordsOf(key)
        .join(" ")
        .replace(/ (per|in|for) .*/, "")
        .split(" "),
    );
  const described = wordsOf([...textsAt(parts, "description", "title"), about].map((text) => text.slice(0, 200)));
  const telling = [own.join(""), ...own.toReversed(), ...described, ...parent].filter((word) => !VAGUE.test(word));
  for (const word of [...telling, ...own]) {
    const values = topics[word] ?? topics[word.replace(/ies$/, "y").replace(/s$/, "")];
    if (values) return values;
  }
  return undefined;
}

function byName<Value>(topics: Topics<Value>): Topics<Value> {
  const named: Topics<Value> = Object.create(null);
  for (const [names, values] of Object.entries(topics)) for (const name of names.split(" ")) named[name] = values;
  return named;
}

const TEXTS = byName(WORDS.texts);
const NUMBERS = byName(WORDS.numbers);

export const textsFor = (parts: Schema[], place: Place): string[] =>
  valuesFor(TEXTS, parts, place) ?? valuesFor(NUMBERS, parts, place)?.map(String) ?? WORDS.otherTexts;

export const numbersFor = (parts: Schema[], place: Place): number[] | undefined => valuesFor(NUMBERS, parts, place);

export const textsOfFormat = (format: string): string[] | undefined => TEXTS[format.replaceAll("-", "")];
