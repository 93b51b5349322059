import { JsonPatchSchema } from "@ag-ui/core/schemas";
import * as z from "zod";
import type { Step } from "./types.js";

export const Name = z.string("a name").min(1, "a name that is not empty");

/** Any JSON value, but not none. */
export const Json = z.unknown().refine((value) => value !== undefined, "a value");

export const JsonObject = z.record(z.string(), z.unknown());

export const Patch = JsonPatchSchema;

/** Each step is validated later by its own kind's schema, so that an error names that kind alone. */
export const Steps = z.array(z.custom<Step>(), "a list of steps").meta({ id: "steps" });

/** One item or a list of them. Unlike a union's, its errors name the field at fault. */
export function oneOrList<Item>(item: z.ZodType<Item>): z.ZodType<Item | Item[]> {
  const list = z.array(item).min(1, "a list that is not empty");
  return z.union([item, list]).check(
    z.superRefine<Item | Item[]>(
      (value, { issues }) => {
        const { error } = (Array.isArray(value) ? list : item).safeParse(value, { reportInput: true });
        // A finished issue has all that a raw one has.
        issues.splice(0, issues.length, ...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
      },
      { when: ({ issues }) => issues.some(({ code }) => code === "invalid_union") },
    ),
  );
}
