import * as z from "zod";
import { fields } from "../data/validation.js";
import type { StepOutput } from "../stream/timing.js";
import type { StepContext, StepKind } from "./context.js";

const Text = z.union([z.string(), z.array(z.string())], "text in quotes, or a list of texts");

export const TextStep = fields({ text: Text });
export const ReasoningStep = fields({ reasoning: Text });

function deltasOf(text: string | string[], context: StepContext): Iterable<string> {
  if (typeof text === "string") return context.deltas(context.fill.text(text));
  return text.map((delta) => context.fill.text(delta));
}

/** An assistant message, in the route's style. */
export function* say(
  deltas: Iterable<string>,
  context: StepContext,
  messageId = context.newId("msg"),
): Generator<StepOutput> {
  context.messageId = messageId;
  if (context.turn.route.chunked) {
    for (const delta of deltas) yield { type: "TEXT_MESSAGE_CHUNK", messageId, role: "assistant", delta };
    return;
  }
  yield { type: "TEXT_MESSAGE_START", messageId, role: "assistant" };
  for (const delta of deltas) yield { type: "TEXT_MESSAGE_CONTENT", messageId, delta };
  yield { type: "TEXT_MESSAGE_END", messageId };
}

export const text: StepKind<z.output<typeof TextStep>> = {
  name: "text",
  description: "An assistant message, in word-sized deltas. A list of strings gives the exact deltas.",
  schema: TextStep,
  isAlwaysLegal: true,
  play: (step, context) => say(deltasOf(step.text, context), context),
};

export const reasoning: StepKind<z.output<typeof ReasoningStep>> = {
  name: "reasoning",
  description: "A reasoning message, in the same deltas as text.",
  schema: ReasoningStep,
  isAlwaysLegal: true,
  *play(step, context) {
    const messageId = context.newId("msg");
    context.messageId = undefined;
    yield { type: "REASONING_START", messageId };
    yield { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" };
    for (const delta of deltasOf(step.reasoning, context))
      yield { type: "REASONING_MESSAGE_CONTENT", messageId, delta };
    yield { type: "REASONING_MESSAGE_END", messageId };
    yield { type: "REASONING_END", messageId };
  },
};
