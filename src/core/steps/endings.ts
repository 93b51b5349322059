import * as z from "zod";
import { fields } from "../data/validation.js";
import { INTERRUPT } from "../routes/turn.js";
import type { StepKind } from "./context.js";
import { JsonObject, Name, oneOrList } from "./parts.js";

const Interrupt = fields({
  reason: Name,
  message: z.string().optional(),
  toolCallId: z.string().optional(),
  responseSchema: JsonObject.optional(),
  expiresAt: z.string().optional(),
  metadata: JsonObject.optional(),
});

export const InterruptStep = fields({ interrupt: oneOrList(Interrupt) });

export const ErrorStep = fields({
  error: fields({ message: z.string(), code: z.string('a string in quotes, such as "500"').optional() }),
});

export const interrupt: StepKind<z.output<typeof InterruptStep>> = {
  name: "interrupt",
  description:
    "Ends the run with an interrupt, or a list of them: `reason`, and optionally `message`, `responseSchema`, `toolCallId`, `expiresAt` and `metadata`. The remaining steps answer the `resume`.",
  schema: InterruptStep,
  answerable: true,
  play(step, context) {
    const isList = Array.isArray(step.interrupt);
    const interrupts = [step.interrupt].flat().map((one, index) => ({
      // The id holds the place in the list, because a client may answer in any order.
      id: context.resumableId(INTERRUPT, step, isList ? `n${index}` : undefined),
      ...context.fill.strings(one),
      subagentRunId: context.owner,
    }));
    context.ending = { kind: "interrupt", interrupts };
    return [];
  },
  resume({ interrupt: list }, { turn, values, warn }) {
    if (!Array.isArray(list)) return [];
    const replies = list.map((_, index) => turn.continuation?.replies?.find(({ id }) => id.includes(`_n${index}_`)));
    if (replies.includes(undefined)) warn(`The resume must answer all ${list.length} interrupts, but left some out.`);
    values.reply = replies.map((one) => one?.reply ?? null);
    values.status = replies.every((one) => one?.status === "resolved") ? "resolved" : "cancelled";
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
      message: context.fill.text(message),
      code: code && context.fill.text(code),
    };
    return [];
  },
};
