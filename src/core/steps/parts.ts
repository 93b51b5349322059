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
