import * as z from "zod";
import { atPlace, FIRST_IN_LIST, INTERRUPT } from "../conversation/resume-ids.js";
import { fields } from "../data/validation.js";
import type { StepContext, StepKind } from "./context.js";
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

/** Ends the run. `id` is that of any one of the step's interrupts. */
function raise({ interrupt: written }: z.output<typeof InterruptStep>, id: string, context: StepContext): [] {
  const interrupts = [written].flat().map((one, place) => ({
    id: atPlace(id, place),
    ...context.fill.strings(one),
    subagentRunId: context.subagents.at(-1),
  }));
  context.ending = { kind: "interrupt", interrupts };
  return [];
}

export const interrupt: StepKind<z.output<typeof InterruptStep>> = {
  name: "interrupt",
  description:
    "Ends the run with an interrupt, or a list of them: `reason`, and optionally `message`, `responseSchema`, `toolCallId`, `expiresAt` and `metadata`. The remaining steps answer the `resume`.",
  schema: InterruptStep,
  isAlwaysLegal: true,
  resumeLabel: () => "interrupt",
  play: (step, context) =>
    raise(
      step,
      context.resumableId(INTERRUPT, step, Array.isArray(step.interrupt) ? FIRST_IN_LIST : undefined),
      context,
    ),
  resume(step, context) {
    const { turn, values } = context;
    if (!Array.isArray(step.interrupt) || !turn.continuation) return [];
    const {
      ids: [id = ""],
      replies: given = [{ ...turn.continuation, id }],
    } = turn.continuation;
    const replies = step.interrupt.map((_, place) => given.find((one) => one.id === atPlace(id, place)));
    // AG-UI forbids a success while an interrupt is open. All are asked again, since the next resume must bring every reply.
    if (replies.includes(undefined)) return raise(step, id, context);
    values.reply = replies.map((one) => one?.reply ?? null);
    values.status = replies.every((one) => one?.status === "resolved") ? "resolved" : "cancelled";
    return [];
  },
};

export const error: StepKind<z.output<typeof ErrorStep>> = {
  name: "error",
  description: "Ends the run with `RUN_ERROR`: `message`, and optionally `code`.",
  schema: ErrorStep,
  isAlwaysLegal: true,
  play({ error: { message, code } }, context) {
    context.ending = {
      kind: "error",
      message: context.fill.text(message),
      code: code && context.fill.text(code),
    };
    return [];
  },
};
