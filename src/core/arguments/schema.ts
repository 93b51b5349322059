// Reads a JSON Schema of draft 7 or 2020-12. Nothing about its shape is taken on trust.
import { isRecord } from "../data/json.js";
import { percentDecoded } from "../text/encoding.js";
import { show } from "../text/messages.js";
import { type Job, spend } from "./job.js";
import { matches } from "./patterns.js";

export type Schema = Record<string, unknown>;

export const own = (from: unknown, key: string): unknown =>
  Object.hasOwn(Object(from), key) ? Object(from)[key] : undefined;

export const listOf = (value: unknown, job: Job): unknown[] =>
  Array.isArray(value) && spend(job, value.length / 4) ? value : [];

export const keysOf = (value: unknown, job: Job): string[] =>
  isRecord(value) && spend(job) ? listOf(Object.keys(value), job).map(String) : [];

export const numbersAt = (parts: Schema[], ...keys: string[]): number[] =>
  parts.flatMap((part) => keys.map((key) => part[key])).filter((value) => typeof value === "number");

export const textsAt = (parts: Schema[], ...keys: string[]): string[] =>
  parts.flatMap((part) => keys.map((key) => part[key])).filter((value) => typeof value === "string");

/** The tightest limits on a string's "Length", a list's "Items" or an object's "Properties". */
export const limitsOf = (parts: Schema[], what: string): [number, number] => [
  Math.max(0, ...numbersAt(parts, `min${what}`)),
  Math.min(...numbersAt(parts, `max${what}`)),
];

/** The types that a schema names, or nothing when it allows all. */
export function typesOf({ type, nullable }: Schema, job: Job): unknown[] | undefined {
  return type === undefined ? undefined : [...listOf([type].flat(), job), ...(nullable === true ? ["null"] : [])];
}

export function targetOf(ref: unknown, job: Job): unknown {
  const text = (typeof ref === "string" ? ref : JSON.stringify(ref)).slice(0, 1000);
  spend(job, text.length / 10);
  const [start, ...keys] = percentDecoded(text).split("/");
  const root = start === "#" ? job.root : undefined;
  const target = keys.reduce((from, key) => own(from, key.replaceAll("~1", "/").replaceAll("~0", "~")), root);
  if (target === undefined) job.warnings.add(`The $ref ${show(text)} leads to nothing in the schema.`);
  return target ?? true;
}

export const tupleOf = (schema: Schema, job: Job): unknown[] => listOf(schema.prefixItems ?? schema.items, job);

export function itemSchema(schema: Schema, index: number): unknown {
  const rest = Array.isArray(schema.items) ? schema.additionalItems : schema.items;
  const tuple = schema.prefixItems ?? schema.items;
  return (Array.isArray(tuple) ? tuple[index] : undefined) ?? rest ?? true;
}

export function propertySchemas(schema: Schema, key: string, job: Job): unknown[] {
  const byPattern = keysOf(schema.patternProperties, job)
    .filter((pattern) => matches(pattern, key, job))
    .map((pattern) => own(schema.patternProperties, pattern));
  const found = [own(schema.properties, key) ?? [], byPattern].flat();
  return found.length > 0 ? found : [schema.additionalProperties ?? true];
}

/** A text that equal values share. */
export function identityOf(value: unknown, job: Job): string {
  const text = spend(job) ? String(JSON.stringify(value)) : "";
  spend(job, text.length / 20);
  return text;
}
