import * as z from "zod";
import { fields } from "../data/validation.js";
import { QUESTION } from "../routes/turn.js";
import type { StepKind } from "./context.js";
import { say } from "./text.js";

const AS = "a name of letters, digits, _ and -, such as city";

export const AskStep = fields({
  ask: z.string("a question in quotes").regex(/\S/, "a question that is not empty"),
  as: z
    .string(AS)
    .regex(/^[\p{L}\p{N}_-]+$/u, AS)
    .optional(),
});

/** The `as` in the id of a question's message, which is empty if it has none. Undefined for any other id. */
export function answerNameIn(messageId: string): string | undefined {
  return new RegExp(`^${QUESTION}_[^_]+_(.*)[.]`).exec(messageId)?.[1];
}

export const ask: StepKind<z.output<typeof AskStep>> = {
  name: "ask",
  description:
    "Says a question and ends the run. The next user message goes on here, as `answers.NAME` for `as: NAME`.",
  schema: AskStep,
  answerable: true,
  *play(step, context) {
    const messageId = context.resumableId(QUESTION, step, `${step.as ?? ""}.`);
    yield* say(context.deltas(context.fill.text(step.ask)), context, messageId);
    context.ending = { kind: "user" };
  },
};
