// A schema faker picks each value by itself and does not check it, so cities lose their countries, and a text that has
// both a pattern and a length is often refused. Here likely values are tried until the schema allows one.
import { isRecord } from "../data/json.js";
import { reasonOf, show } from "../text/messages.js";
import { fits } from "./fits.js";
import { createJob, isRunningOut, type Size } from "./job.js";
import { sample } from "./values.js";

/** Plausible arguments for a tool, from its JSON Schema. Whatever the schema holds, this ends quickly and never throws. */
export function sampleArguments(
  schema: unknown,
  { random, size = "usual" }: { random: () => number; size?: Size },
): { args: Record<string, unknown>; warnings: string[] } {
  const job = createJob(schema, random, size);
  let args: Record<string, unknown> = {};
  try {
    const row = Math.floor(random() * 60);
    const place = { path: [], refs: [], row, lists: 0, about: "" };
    const { value, misfit } = sample([schema ?? true, { type: "object" }], place, job);
    if (isRecord(value)) args = value;
    if (isRunningOut(job)) job.warnings.add("The schema is too large, so the arguments may be incomplete.");
    if (misfit) {
      const subject = misfit.length > 0 ? show(misfit.join(".")) : "the arguments";
      job.warnings.add(`No value was found for ${subject} that the schema allows. Check its rules, or write "args".`);
    }
  } catch (error) {
    job.warnings.add(`The schema cannot be read: ${show(reasonOf(error))}.`);
  }
  return { args, warnings: [...job.warnings].slice(-5) };
}

/** Whether a value is within a schema, formats apart. A schema that takes too much work to check passes. */
export function fitsSchema(value: unknown, schema: unknown): boolean {
  const job = createJob(schema, () => 0, "usual");
  return fits(value, schema, job) || job.work <= 0;
}
