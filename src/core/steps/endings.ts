import * as z from "zod";
import { fillStrings, fillText } from "../data/templates.js";
import { fields } from "../data/validation.js";
import type { StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";

export const InterruptStep = fields({
  interrupt: fields({
    reason: Name,
    message: z.string().optional(),
    toolCallId: z.string().optional(),
    responseSchema: JsonObject.optional(),
    expiresAt: z.string().optional(),
    metadata: JsonObject.optional(),
  }),
});

export const ErrorStep = fields({
  error: fields({ message: z.string(), code: z.string('a string in quotes, such as "500"').optional() }),
});

export const interrupt: StepKind<z.output<typeof InterruptStep>> = {
  name: "interrupt",
  description:
    "Ends the run with an interrupt: `reason`, and optionally `message`, `responseSchema`, `toolCallId`, `expiresAt` and `metadata`. The remaining steps answer the `resume`.",
  schema: InterruptStep,
  answerable: true,
  play(step, context) {
    const id = context.resumableId("int", step);
    const interrupt = { id, ...fillStrings(step.interrupt, context.values), subagentRunId: context.owner };
    context.ending = { kind: "interrupt", interrupt };
    return [];
  },
};

export const error: StepKind<z.output<typeof ErrorStep>> = {
  name: "error",
  description: "Ends the run with `RUN_ERROR`: `message`, and optionally `code`.",
  schema: ErrorStep,
  play({ error: { message, code } }, context) {
    context.ending = {
      kind: "error",
      message: fillText(message, context.values),
      code: code && fillText(code, context.values),
    };
    return [];
  },
};
