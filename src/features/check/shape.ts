import { HIDDEN } from "../../core/credentials/hidden.js";
import { hideInText } from "../../core/credentials/hiding.js";
import { isCredential } from "../../core/credentials/rules.js";
import { isRecord } from "../../core/data/json.js";
import { show } from "../../core/text/messages.js";
import type { Change } from "./changes.js";

/** The types and fields of all the values that were seen in one place. */
export class Shape {
  readonly kinds = new Set<string>();
  readonly fields = new Map<string, Shape>();
  items: Shape | undefined;
  /** How many whole values were seen here, and how many of those were objects. */
  values = 0;
  objects = 0;
  /** The first values that were no object. A list is kept as `[its length]`. */
  readonly samples: unknown[] = [];

  add(value: unknown): void {
    if (!isRecord(value) && this.samples.length < MOST_SAMPLES)
      this.samples.push(Array.isArray(value) ? [value.length] : value);
    this.kinds.add(kindOf(value));
    this.values++;
    if (Array.isArray(value)) for (const item of value) this.#item().add(item);
    if (!isRecord(value)) return;
    this.objects++;
    for (const [key, inner] of Object.entries(value)) this.field(key).add(inner);
  }

  field(key: string): Shape {
    const name = GENERATED_KEY.test(key) ? "*" : key;
    const shape = this.fields.get(name) ?? new Shape();
    this.fields.set(name, shape);
    return shape;
  }

  /** Takes in what a JSON Patch puts at a pointer. The document is not needed, and may be the client's own. */
  addAt(pointer: string, value: unknown): void {
    let shape: Shape = this;
    for (const segment of pointer.split("/").slice(1, DEEPEST)) {
      const isIndex = /^(\d+|-)$/.test(segment) && !shape.kinds.has("an object");
      shape.kinds.add(isIndex ? "a list" : "an object");
      shape = isIndex ? shape.#item() : shape.field(segment.replaceAll("~1", "/").replaceAll("~0", "~"));
    }
    shape.add(value);
  }

  #item(): Shape {
    this.items ??= new Shape();
    return this.items;
  }
}

/** A key that is an id, not a field's name: a number, a UUID, a long hexadecimal, or `call_` and random characters. */
const GENERATED_KEY = /^\d+$|[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{16}|^[a-z]+[_-](?=.*\d)(?=.*[A-Z])[A-Za-z0-9]{12}/;
const DEEPEST = 200;
const MOST_SAMPLES = 1000;

/** The UI of the answer routes takes another path for another value of one of these. */
const BRANCHED_ON = [
  ...["custom.header.contentFormat", "custom.header.followUpEnabled"],
  ...["result.completionReason", "result.answerGenerated"],
  ...["reply.code", "reply.error.code"],
];

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return "an object";
  return Number.isInteger(value) ? "an integer" : `a ${typeof value}`;
}

/** Integers and fractions count as one type, since a price may be 20 in one run and 19.9 in the next. */
function accepts(shape: Shape, kind: string): boolean {
  const isNumber = (other: string): boolean => other === "an integer" || other === "a number";
  return [...shape.kinds].some((own) => own === kind || (isNumber(own) && isNumber(kind)));
}

function words({ kinds }: Shape): string {
  return [...kinds].join(" or ");
}

function showSample(name: string, value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value[0]}`;
  if (value === undefined) return "absent";
  return isCredential(name, String(value), "data") ? HIDDEN : hideInText(show(value));
}

function exampleOf(name: string, { samples: [first] }: Shape): string {
  return first == null || Array.isArray(first) ? "" : ` (${showSample(name, first)})`;
}

/** The first value that differs in one place. */
export function* compareValues(a: Shape, b: Shape, path: string): Generator<Change> {
  const name = /[^.]*$/.exec(path)?.[0] ?? "";
  const longer = a.samples.length > b.samples.length ? a.samples : b.samples;
  const at = longer.findIndex((_, index) => JSON.stringify(a.samples[index]) !== JSON.stringify(b.samples[index]));
  if (at === -1) return;
  const isBranch = BRANCHED_ON.includes(path) && at < Math.min(a.samples.length, b.samples.length);
  const [was, is] = [a, b].map(({ samples }) => showSample(name, samples[at]));
  yield { severity: isBranch ? "breaking" : "cosmetic", path, message: `${name} was ${was}, is ${is}.` };
}

/** What code that reads `a` would meet in `b`. */
export function* compareShapes(a: Shape, b: Shape, path: string, isItem = false): Generator<Change> {
  const name = /[^.]*$/.exec(path)?.[0] ?? "";
  if ([...b.kinds].some((kind) => !accepts(a, kind))) {
    // A null says nothing of the type that it stands in for.
    const severity = words(a) === "null" ? "compatible" : "breaking";
    yield {
      severity,
      path,
      message: `${name} was ${words(a)}${exampleOf(name, a)}, is ${words(b)}${exampleOf(name, b)}.`,
    };
  } else yield* compareValues(a, b, path);
  // An empty list has no items to compare.
  if (a.items && b.items) yield* compareShapes(a.items, b.items, `${path}[]`, true);
  if (!a.kinds.has("an object") || !b.kinds.has("an object")) return;

  for (const [key, was] of a.fields) {
    const is = b.fields.get(key);
    const inner = `${path}.${key}`;
    if (is) yield* compareShapes(was, is, inner, isItem || key === "*");
    // Like a list, a table of ids may be empty.
    if (key === "*") continue;
    if (!is) yield { severity: "breaking", path: inner, message: `${key} is missing. It was ${words(was)}.` };
    else if (isItem && was.values >= a.objects && is.values < b.objects)
      yield { severity: "breaking", path: inner, message: `${key} was in every item, and is missing from some.` };
  }
  for (const [key, is] of b.fields) {
    if (a.fields.has(key) || key === "*") continue;
    yield { severity: "compatible", path: `${path}.${key}`, message: `${key} is new: ${words(is)}.` };
  }
}
