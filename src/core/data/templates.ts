import { isRecord } from "./validation.js";

/** What `if` and `{{placeholders}}` can read. */
export interface Values {
  prompt: string;
  threadId: string;
  runId: string;
  params: Record<string, string>;
  state: unknown;
  body: Record<string, unknown>;
  reply: unknown;
  status: string | undefined;
}

export const VALUE_NAMES = ["prompt", "threadId", "runId", "params", "state", "body", "reply", "status"];

const PLACEHOLDER = /\{\{\s*([^\s{}]+)\s*\}\}/g;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

export function isValueName(name: string): boolean {
  return VALUE_NAMES.includes(name.split(".")[0] ?? "");
}

/** The value of a dotted name such as `reply.items.0.id`, or undefined. */
export function lookUp(name: string, values: object): unknown {
  let value: unknown = values;
  for (const key of name.split(".")) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

/** One pass, so that a prompt which holds `{{body}}` stays as it was typed. A name with no value stays too. */
export function fillText(text: string, values: Values): string {
  if (!text.includes("{{")) return text;
  return text.replace(PLACEHOLDER, (written, name: string) => {
    const value = lookUp(name, values);
    if (value === undefined) return written;
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy with every string filled. Strings stay strings, so the shape holds. */
export function fillStrings<T>(value: T, values: Values): T {
  return mapStrings(value, (text) => fillText(text, values)) as T;
}

/** For free-form JSON: a string that is only a placeholder takes the value's own type. An object stays an object. */
export function fillJson(value: Record<string, unknown>, values: Values): Record<string, unknown>;
export function fillJson(value: unknown, values: Values): unknown;
export function fillJson(value: unknown, values: Values): unknown {
  return mapStrings(value, (text) => {
    const name = ONLY_PLACEHOLDER.exec(text)?.[1];
    const whole = name === undefined ? undefined : lookUp(name, values);
    return whole === undefined ? fillText(text, values) : whole;
  });
}

/** Whether every named value is equal to the one given. A missing value equals null. */
export function holds(condition: Record<string, unknown>, values: Values): boolean {
  return Object.entries(fillJson(condition, values)).every(([name, wanted]) =>
    equal(lookUp(name, values) ?? null, wanted),
  );
}

function equal(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => equal(Reflect.get(a, key), Reflect.get(b, key)));
}
