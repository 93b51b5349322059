import * as z from "zod";
import { noteOfAnswer, QUESTION } from "../conversation/resume-ids.js";
import { fields } from "../data/validation.js";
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

export const ask: StepKind<z.output<typeof AskStep>> = {
  name: "ask",
  description:
    "Says a question and ends the run. The next user message goes on here, as `answers.NAME` for `as: NAME`.",
  schema: AskStep,
  isAlwaysLegal: true,
  waitsForUser: true,
  resumeLabel: (step) => `ask ${step.as}`,
  *play(step, context) {
    const messageId = context.resumableId(QUESTION, step, noteOfAnswer(step.as));
    yield* say(context.deltas(context.fill.text(step.ask)), context, messageId);
    context.ending = { kind: "user" };
  },
};
