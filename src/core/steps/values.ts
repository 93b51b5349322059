import { fillJson, lookUp } from "../data/templates.js";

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

export function isValueName(name: string): boolean {
  return VALUE_NAMES.includes(name.split(".")[0] ?? "");
}

/** Whether every named value is equal to the one given. A missing value equals null. */
export function holds(condition: Record<string, unknown>, values: object): boolean {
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
