import { isRecord } from "../data/json.js";
import { reasonOf, show } from "../text/messages.js";
import { isRunningOut, type Job, MOST_WORK, type Size } from "./job.js";
import { sample } from "./values.js";

/** Plausible arguments for a tool, from its JSON Schema. Whatever the schema holds, this ends quickly and never throws. */
export function sampleArguments(
  schema: unknown,
  { random, size = "usual" }: { random: () => number; size?: Size },
): { args: Record<string, unknown>; warnings: string[] } {
  const job: Job = {
    root: schema,
    random,
    size,
    work: MOST_WORK,
    warnings: new Set(),
    patterns: new Map(),
    verdicts: new Map(),
  };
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
