// Makes a value by trying likely ones until the schema allows one.
import { branches } from "./branches.js";
import { fits } from "./fits.js";
import { isRunningOut, type Job, type Place, rotated, spend } from "./job.js";
import { numbers } from "./numbers.js";
import {
  identityOf,
  itemSchema,
  keysOf,
  limitsOf,
  listOf,
  propertySchemas,
  type Schema,
  textsAt,
  tupleOf,
  typesOf,
} from "./schema.js";
import { strings } from "./strings.js";
import { wordsOf } from "./topics.js";

interface Sample {
  value: unknown;
  /** The path of a value that the schema does not allow. */
  misfit?: Place["path"];
}

const DEEPEST = 40;
const MOST_ITEMS = 1000;
/** The second of a pair, such as `destination` beside `origin`, takes the next city and a later date. */
const SECOND = /^(to|destination|end|arrival|return|checkout|out|until)$/;

/** A schema with no type has the first whose keywords it uses. */
const KEYWORDS = Object.entries({
  object: ["properties", "required", "additionalProperties"],
  array: ["items", "prefixItems"],
  number: ["minimum", "maximum", "multipleOf"],
});

/** A value that all of `schemas` allow and that is not `taken`, or else the nearest miss. */
export function sample(schemas: unknown[], place: Place, job: Job, taken?: Set<string>): Sample {
  let miss: Sample | undefined;
  spend(job, 20);
  const ways = place.path.length > DEEPEST ? [] : branches(schemas, { parts: [], refs: place.refs }, job);
  for (const { parts, refs } of ways) {
    for (const { value, misfit } of candidates(parts, { ...place, refs }, job)) {
      const isNew = !taken?.has(identityOf(value, job));
      if (!misfit && isNew && parts.every((part) => fits(value, part, job))) return { value };
      miss ??= { value, misfit: misfit ?? place.path };
      if (!spend(job)) return miss;
    }
  }
  return miss ?? { value: null, misfit: place.path };
}

function* candidates(parts: Schema[], place: Place, job: Job): Generator<Sample> {
  if (parts.some(({ not }) => not === true || identityOf(not, job) === "{}")) return;
  const given = (values: unknown[]): Sample[] => rotated(values, place.row).map((value) => ({ value }));
  const isShown = ({ value }: Sample): boolean => !/^(undefined|null|""|\[\]|\{\})$/.test(identityOf(value, job));
  const suggested = [
    ...given(parts.flatMap((part) => listOf(part.examples, job))),
    ...given(parts.map((part) => part.default)),
  ].filter(isShown);
  // A default would make every item of a list the same, and could hold more than is required.
  const isPlain = job.size === "usual" || (job.size === "minimal" && typeof suggested[0]?.value !== "object");
  if (isPlain && (place.lists === 0 || suggested.length > 1)) yield* suggested;

  const fixed = parts.find((part) => part.const !== undefined || part.enum);
  if (fixed) return yield* given(fixed.const === undefined ? listOf(fixed.enum, job) : [fixed.const]);

  for (const type of typesToTry(parts, job)) {
    if (type === "object" || type === "array") {
      // Another try helps only when the whole is refused, as a repeat in a list of unique items is.
      for (let attempt = 0; attempt < 8; attempt++) {
        const made = (type === "object" ? object : list)(parts, { ...place, row: place.row + attempt }, job, attempt);
        yield made;
        if (made.misfit) break;
      }
    } else if (type === "boolean") yield* given([true, false]);
    else if (type === "null") yield { value: null };
    else {
      const values = type === "string" ? strings(parts, place, job) : numbers(parts, place, job, type === "integer");
      for (const value of values) yield { value };
    }
  }
  yield* suggested;
}

function typesToTry(parts: Schema[], job: Job): string[] {
  const named = parts.map((part) => typesOf(part, job)).filter((types) => types !== undefined);
  if (named.length === 0) {
    return [KEYWORDS.find(([, keys]) => parts.some((part) => keys.some((key) => key in part)))?.[0] ?? "string"];
  }
  return ["object", "array", "string", "number", "integer", "boolean", "null"].filter((type) =>
    named.every((types) => types.includes(type) || (type === "integer" && types.includes("number"))),
  );
}

function object(parts: Schema[], place: Place, job: Job, attempt: number): Sample {
  const required = new Set(parts.flatMap((part) => listOf(part.required, job)).map(String));
  const declared = new Set([...parts.flatMap((part) => keysOf(part.properties, job)), ...required]);
  const [least, most] = limitsOf(parts, "Properties");
  const entries = new Map<string, unknown>();
  let misfit: Sample["misfit"];
  let room = most - required.size;
  const isWanted = (): boolean =>
    room > 0 && (entries.size < least || (job.size !== "minimal" && attempt < 7 && !isRunningOut(job)));

  const add = (key: string, row: number, lists = place.lists): void => {
    if (!spend(job, 1 + key.length / 20) || !(required.has(key) || isWanted())) return;
    const schemas = parts.flatMap((part) => propertySchemas(part, key, job));
    const made = sample(schemas, { ...place, path: [...place.path, key], row, lists, about: "" }, job);
    if (required.has(key)) misfit ??= made.misfit;
    else if (made.misfit) return;
    else room--;
    entries.set(key, made.value);
  };
  for (const key of declared) add(key, place.row + Number(wordsOf(key).some((word) => SECOND.test(word))));

  const patterns = parts.flatMap((part) => keysOf(part.patternProperties, job));
  const isMap = declared.size === 0 && (patterns.length > 0 || parts.some((part) => part.additionalProperties));
  // A tool that declares no parameter takes none.
  const count = Math.min(Math.max(least, isMap && place.path.length > 0 ? lengthOf(place, job) : 0), MOST_ITEMS);
  const names = [{ type: "string", pattern: patterns[0] }, ...parts.map((part) => part.propertyNames ?? true)];
  const taken = new Set([...declared].map((key) => identityOf(key, job)));
  for (let index = entries.size; index < count && isWanted(); index++) {
    const key = sample(names, { ...place, path: ["label"], row: place.row + index }, job, taken);
    if (key.misfit) break;
    taken.add(identityOf(key.value, job));
    add(String(key.value), place.row + index, place.lists + 1);
  }
  // `fromEntries` makes `__proto__` a key like any other.
  return { value: Object.fromEntries(entries), misfit };
}

/** Only the outermost list is long, because lengths multiply. */
function lengthOf(place: Place, job: Job, most = Infinity): number {
  if (job.size === "minimal") return 0;
  if (place.lists > 0) return 2;
  return job.size === "usual" ? 3 : most <= 100 ? most : 25;
}

function list(parts: Schema[], place: Place, job: Job): Sample {
  const [least, most] = limitsOf(parts, "Items");
  const tuple = Math.max(0, ...parts.map((part) => tupleOf(part, job).length));
  // zod leaves a tuple's length out of the schema, but still asks for it.
  const length = Math.min(Math.max(least, tuple || lengthOf(place, job, most)), most, MOST_ITEMS);
  const taken = parts.some((part) => part.uniqueItems) ? new Set<string>() : undefined;
  const [about = ""] = textsAt(parts, "description");
  const value: unknown[] = [];
  let misfit: Sample["misfit"];
  for (let index = 0; index < length && !misfit && (index < least || !isRunningOut(job)); index++) {
    const schemas = parts.flatMap((part) => [itemSchema(part, index), (index === 0 && part.contains) || true]);
    const row = place.row + index;
    const lists = place.lists + (tuple ? 0 : 1);
    const item = sample(schemas, { ...place, path: [...place.path, index], row, lists, about }, job, taken);
    if (item.misfit && index >= least) break;
    misfit = item.misfit;
    taken?.add(identityOf(item.value, job));
    value.push(item.value);
  }
  return { value, misfit };
}
