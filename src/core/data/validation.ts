import * as z from "zod";
import { didYouMean, show } from "../text/messages.js";
import { isRecord } from "./json.js";
import { fieldError, type Path, type Problem } from "./problem.js";

/** `steps[2].text` */
export function showPath(path: Path): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index > 0 ? "." : ""}${String(key)}`))
    .join("");
}

/** An object that refuses unknown fields, and suggests the field that was meant. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== "unrecognized_keys") return undefined;
      const hint = didYouMean(issue.keys[0] ?? "", known) || ` The fields here are: ${known.join(", ")}.`;
      return `unknown field ${issue.keys.map(show).join(", ")}.${hint}`;
    },
    // zod returns the same shape with its keys made writable.
  }) as z.ZodObject<Shape, z.core.$strict>;
}

const KINDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
  nonoptional: "a value",
};

/**
 * Names the field, the value and what would be right. Parse with `reportInput`. Our own schemas give their messages as
 * what the value must be ("a duration such as 2s"); zod's own begin with a capital.
 */
export function describeIssue(issue: z.core.$ZodIssue, prefix: Path = []): string {
  const field = showPath([...prefix, ...issue.path]);
  if (issue.code === "unrecognized_keys") return field ? `${field}: ${issue.message}` : issue.message;

  let expected = /^[a-z]/.test(issue.message) ? issue.message : undefined;
  let { input } = issue;
  if (issue.code === "invalid_type") expected ??= KINDS[issue.expected];
  if (issue.code === "invalid_value") expected ??= issue.values.map(show).join(" or ");
  if (issue.code === "invalid_union" && issue.discriminator && isRecord(input)) {
    input = input[issue.discriminator];
    if ("options" in issue) expected ??= issue.options?.map(show).join(" or ");
  }
  const subject = field || "the content";
  if (expected === undefined) return `${subject} is ${show(input)}. ${issue.message}.`;
  if (input === undefined) return `${subject} is missing. It must be ${expected}.`;
  return `${subject} must be ${expected}, but is ${show(input)}.`;
}

/** The parsed value, or undefined after adding to `errors`. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, path: Path, errors: Problem[]): T | undefined {
  // Compiling a fast path costs more than it saves for a schema that runs a few times at start-up.
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  for (const issue of result.error?.issues ?? []) {
    const key = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    errors.push(fieldError([...path, ...issue.path, ...key], describeIssue(issue, path)));
  }
  return result.data;
}

/** What the library throws for a wrong argument. */
export function optionError(lines: string[]): TypeError {
  return new TypeError(`agui-mock: ${lines.join("\n")}`);
}
