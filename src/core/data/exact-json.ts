// JSON whose integers keep every digit. Backends send 64-bit ids, which JavaScript rounds above 2^53.
import { freshIds } from "../text/ids.js";

/** It is random, so that no text can pass for a number. */
const MARK = freshIds("digits");
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

export class LongInteger {
  readonly #digits: string;

  constructor(digits: string) {
    this.#digits = digits;
  }

  toString(): string {
    return this.#digits;
  }

  toJSON(): string {
    return MARK + this.#digits;
  }
}

/** The numbers of a JSON text, as they are written. */
export function* numbersIn(json: string): Generator<{ from: number; to: number; text: string }> {
  let inString = false;
  for (const { 0: text, index } of json.matchAll(/\\.|"|-?\d[\d.e+-]*/gi)) {
    if (text === '"') inString = !inString;
    else if (!inString) yield { from: index, to: index + text.length, text };
  }
}

/** Like `JSON.parse`, but an integer that would be rounded becomes a LongInteger. */
export function parseExact(json: string): unknown {
  const value = JSON.parse(json);
  if (!/\d{16}/.test(json)) return value;
  let marked = "";
  let rest = 0;
  for (const { from, to, text } of numbersIn(json)) {
    if (!/^-?\d+$/.test(text) || Number.isSafeInteger(Number(text))) continue;
    marked += `${json.slice(rest, from)}"${MARK}${text}"`;
    rest = to;
  }
  if (rest === 0) return value;
  return JSON.parse(marked + json.slice(rest), (_, field) =>
    typeof field === "string" && field.startsWith(MARK) ? new LongInteger(field.slice(MARK.length)) : field,
  );
}

/** Turns what `JSON.stringify` wrote for each LongInteger back into a number. */
export function withDigits(json: string): string {
  return json.replace(MARKED, "$1");
}

/** A copy of a value in which `change` has seen each key, and each value that is no list or object. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, key: string, holder: object) => unknown,
  key = "",
  holder: object = {},
): unknown {
  if (typeof value !== "object" || value === null || value instanceof LongInteger) return change(value, key, holder);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, key, holder));
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [change(name, "", value), mapLeaves(field, change, name, value)]),
  );
}
