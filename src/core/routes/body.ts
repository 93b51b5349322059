import * as z from "zod";
import { describeIssue, isRecord, reasonOf, show } from "../data/validation.js";
import { HttpError } from "./http.js";

export const MAX_BYTES = 25 * 1024 * 1024;
export const MAX_DEPTH = 200;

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

/** Looks at the text, because whatever walks a parsed value that deep overflows the stack. */
export function nestsTooDeep(json: string): boolean {
  let depth = 0;
  for (let index = 0; index < json.length; index++) {
    const char = json[index];
    if (char === '"') index = endOfString(json, index);
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return json.length;
}

/** A tool's result, parsed if it is JSON. */
export function parseOrText(content: string): unknown {
  try {
    return nestsTooDeep(content) ? content : JSON.parse(content);
  } catch {
    return content;
  }
}
