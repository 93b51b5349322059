import * as z from "zod";
import { parseOrText } from "../data/json.js";
import { fillJson } from "../data/templates.js";
import { fields } from "../data/validation.js";
import { OWN_CALL } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import { pieces } from "../text/deltas.js";
import type { StepContext, StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";
import type { Step } from "./types.js";

const ARGUMENT_PIECE = 8;

export const ToolStep = fields({ tool: Name, args: JsonObject.optional(), result: z.unknown().optional() });
export const ToolsStep = fields({ tools: z.array(ToolStep).min(1, "a list of at least one tool") });

/** Streams calls with their arguments interleaved, and returns their ids. */
export function* sendCalls(
  calls: { tool: string; args: unknown; result?: unknown }[],
  step: Step,
  context: StepContext,
): Generator<StepOutput, string[]> {
  const parentMessageId = context.messageId ?? context.newId("msg");
  // As with a real model, whatever follows tool calls is a new message.
  context.messageId = undefined;
  const streams = calls.map(({ tool, args, result }) => ({
    toolCallId: context.resumableId(result === undefined ? "call" : OWN_CALL, step),
    toolCallName: tool,
    deltas: [...pieces(JSON.stringify(args), ARGUMENT_PIECE)],
  }));
  for (const { toolCallId, toolCallName } of streams) {
    yield { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId };
  }
  for (let index = 0; streams.some(({ deltas }) => index < deltas.length); index++) {
    for (const { toolCallId, deltas } of streams) {
      const delta = deltas[index];
      if (delta !== undefined) yield { type: "TOOL_CALL_ARGS", toolCallId, delta };
    }
  }
  for (const { toolCallId } of streams) yield { type: "TOOL_CALL_END", toolCallId };
  return streams.map(({ toolCallId }) => toolCallId);
}

/** The event for a call's result, which also becomes `reply`. */
export function resultOf(toolCallId: string, result: unknown, context: StepContext): StepOutput {
  const content = typeof result === "string" ? result : JSON.stringify(result);
  context.values.reply = parseOrText(content);
  return { type: "TOOL_CALL_RESULT", messageId: context.newId("msg"), toolCallId, content, role: "tool" };
}

function* playCalls(written: z.output<typeof ToolStep>[], step: Step, context: StepContext): Generator<StepOutput> {
  const calls = written.map(({ tool, args = {}, result }) => ({
    tool,
    args: fillJson(args, context.values),
    result: fillJson(result, context.values),
  }));
  const toolCallIds: string[] = [];
  for (const [index, id] of (yield* sendCalls(calls, step, context)).entries()) {
    const result = calls[index]?.result;
    if (result === undefined) toolCallIds.push(id);
    else yield resultOf(id, result, context);
  }
  if (toolCallIds.length > 0) context.ending = { kind: "tools", toolCallIds };
}

export const tool: StepKind<z.output<typeof ToolStep>> = {
  name: "tool",
  description:
    "A tool call with streamed `args`, then its `result`. Without `result` it is the frontend's tool: the run ends, and the remaining steps answer the request that brings the result.",
  schema: ToolStep,
  answerable: true,
  play: (step, context) => playCalls([step], step, context),
};

export const tools: StepKind<z.output<typeof ToolsStep>> = {
  name: "tools",
  description: "A list of `tool` steps, called at once, with their arguments interleaved.",
  schema: ToolsStep,
  answerable: true,
  play: (step, context) => playCalls(step.tools, step, context),
};
