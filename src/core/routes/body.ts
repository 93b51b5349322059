import * as z from "zod";
import { isRecord, MAX_DEPTH, nestsTooDeep } from "../data/json.js";
import { describeIssue } from "../data/validation.js";
import { reasonOf, show } from "../text/messages.js";
import { HttpError } from "./http.js";

export function tooLarge(): HttpError {
  return new HttpError(
    413,
    "body_too_large",
    "The body is too large: the limit is 25 MB. Send less history or smaller attachments.",
  );
}

export function parseBody(text: string): unknown {
  if (text.trim() === "") throw new HttpError(400, "invalid_json", "The body is empty. Send a JSON object.");
  if (nestsTooDeep(text)) {
    throw new HttpError(400, "body_too_deep", `The body is nested too deep: the limit is ${MAX_DEPTH} levels.`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, "invalid_json", `The body is not valid JSON: ${reasonOf(error)}`);
  }
}

/** Refuses a body that does not fit, naming the first field at fault. */
export function readFields<Schema extends z.ZodType>(schema: Schema, body: unknown, example: string): z.output<Schema> {
  const result = schema.safeParse(body, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const problem =
    issue && isRecord(body) ? describeIssue(issue) : `The body must be a JSON object, but is ${show(body)}.`;
  throw new HttpError(400, "invalid_request", `${problem} A good body: ${example}`);
}

/** A list that stops at its first bad item. Left alone, zod would describe every one of millions. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(z.unknown()).transform((values, { issues }) => {
    const items: Item[] = [];
    for (const value of values) {
      const result = item.safeParse(value, { reportInput: true });
      if (!result.success) {
        // A finished issue has all that a raw one has.
        for (const issue of result.error.issues)
          issues.push({ ...issue, path: [items.length, ...issue.path] } as z.core.$ZodRawIssue);
        break;
      }
      items.push(result.data);
    }
    return items;
  });
}
