import { isRecord } from "../data/json.js";
import { show } from "../text/messages.js";
import { type Job, rotated, spend } from "./job.js";
import { listOf, own, type Schema, targetOf } from "./schema.js";

/** One way to satisfy some schemas: the parts that must all hold, with `$ref` followed and each choice made. */
export interface Branch {
  parts: Schema[];
  refs: unknown[];
}

const MOST_PARTS = 100;
const MOST_REPEATS = 2;

export function* branches(schemas: unknown[], { parts, refs }: Branch, job: Job): Generator<Branch> {
  if (!spend(job, 1 + schemas.length) || parts.length > MOST_PARTS) return;
  const [schema, ...rest] = schemas;
  if (schemas.length === 0) yield { parts, refs };
  else if (schema === true) yield* branches(rest, { parts, refs }, job);
  else if (isRecord(schema)) yield* branchesOf(schema, rest, { parts: [...parts, schema], refs }, job);
  else if (schema !== false) {
    job.warnings.add(`The schema has ${show(schema)} where an object belongs.`);
    yield* branches(rest, { parts, refs }, job);
  }
}

function* branchesOf(schema: Schema, others: unknown[], { parts, refs }: Branch, job: Job): Generator<Branch> {
  const targets = schema.$ref ? [targetOf(schema.$ref, job)] : [];
  if (refs.filter((ref) => isRecord(ref) && ref === targets[0]).length >= MOST_REPEATS) {
    job.warnings.add(`The schema is recursive at ${show(schema.$ref)}, so the arguments stop after a few levels.`);
    return;
  }
  const rest = [...targets, ...listOf(schema.allOf, job), ...others];
  if (schema.anyOf && schema.oneOf) rest.push({ oneOf: schema.oneOf });
  const choices = listOf(schema.anyOf ?? schema.oneOf ?? [true], job);
  const isNull = (choice: unknown): number => Number(own(choice, "type") === "null");
  // Null comes last, because it leaves a UI nothing to show.
  for (const choice of rotated(choices, Math.floor(job.random() * choices.length)).sort(
    (a, b) => isNull(a) - isNull(b),
  )) {
    if (job.work > 0) yield* branches([choice, ...rest], { parts, refs: [...refs, ...targets] }, job);
  }
}
