import * as z from "zod";
import { DECLINED, isYes } from "../conversation/approval.js";
import { APPROVAL_CALL, approvalOf, callApprovedBy, OWN_CALL } from "../conversation/resume-ids.js";
import { parseOrText } from "../data/json.js";
import { fields } from "../data/validation.js";
import { declaredTools } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import { pieces } from "../text/deltas.js";
import { seededRandom } from "../text/ids.js";
import { didYouMean, show } from "../text/messages.js";
import { awaited, type StepContext, type StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";
import type { Step } from "./types.js";

const ARGUMENT_PIECE = 8;

const APPROVAL_SCHEMA = { type: "object", properties: { approved: { type: "boolean" } }, required: ["approved"] };

const Call = fields({
  tool: Name,
  args: z.union([JsonObject, z.literal("auto")], 'an object, or "auto"').optional(),
  result: z.unknown().optional(),
});
export const ToolStep = fields({ ...Call.shape, approval: z.string("a question in quotes").optional() });
export const ToolsStep = fields({ tools: z.array(Call).min(1, "a list of at least one tool") });

/** Streams calls with their arguments interleaved, and returns their ids. */
export function* sendCalls(
  calls: { tool: string; args: unknown; result?: unknown; prefix?: string }[],
  step: Step,
  context: StepContext,
): Generator<StepOutput, string[]> {
  const parentMessageId = context.messageId ?? context.newId("msg");
  // As with a real model, whatever follows tool calls is a new message.
  context.messageId = undefined;
  const streams = calls.map(({ tool, args, result, prefix = result === undefined ? "call" : OWN_CALL }) => ({
    toolCallId: context.resumableId(prefix, step),
    toolCallName: tool,
    deltas: [...pieces(JSON.stringify(args), context.turn.route.wholeArguments ? Infinity : ARGUMENT_PIECE)],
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

/** A call's name and arguments. A tool that is the frontend's, or that gives its schema, must be declared. */
function* callOf(
  written: z.output<typeof Call>,
  isFrontends: boolean,
  context: StepContext,
): Generator<StepOutput, { tool: string; args: unknown }> {
  const { turn, fill, values, warn } = context;
  const tool = fill.text(written.tool);
  const declared = declaredTools(turn).find(({ name }) => name === tool);
  if (!declared && ((isFrontends && !turn.request.hasNoUi) || written.args === "auto")) {
    const fix = written.args === "auto" ? 'write its "args"' : 'give the step a "result"';
    warn(
      `The request does not declare the tool ${show(tool)}.${didYouMean(tool, values.tools)} Declare it in the UI, or ${fix}.`,
    );
  }
  if (written.args !== "auto") return { tool, args: fill.json(written.args ?? {}) };
  if (!context.services) return { tool, args: {} };
  // Most mocks never need this code and its lists of words, so a browser loads them on first use.
  const { sampleArguments } = yield* awaited(() => import("../arguments/index.js"));
  const random = seededRandom(`${context.seed ?? turn.runId} ${tool}`);
  const { args, warnings } = sampleArguments(declared?.parameters ?? {}, { random, size: turn.argumentSize });
  for (const warning of warnings) warn(`The tool ${show(tool)}: ${warning}`);
  return { tool, args };
}

function* askApproval(step: z.output<typeof ToolStep>, context: StepContext): Generator<StepOutput> {
  const call = yield* callOf(step, false, context);
  const [toolCallId = ""] = yield* sendCalls([{ ...call, prefix: APPROVAL_CALL }], step, context);
  const interrupt = {
    id: approvalOf(toolCallId),
    reason: "tool_call",
    message: context.fill.strings(step.approval),
    toolCallId,
    responseSchema: APPROVAL_SCHEMA,
    subagentRunId: context.subagents.at(-1),
  };
  context.ending = { kind: "interrupt", interrupts: [interrupt] };
}

function settleApproval(
  { result = { approved: true } }: z.output<typeof ToolStep>,
  context: StepContext,
): StepOutput[] {
  const { values, turn, fill } = context;
  values.approved = turn.continuation !== undefined && isYes(turn.continuation);
  const toolCallId = callApprovedBy(turn.continuation?.ids[0] ?? "");
  const outcome = resultOf(toolCallId ?? "", values.approved ? fill.json(result) : DECLINED, context);
  // A UI that answered the call itself, and not the interrupt, has a result for it already.
  return toolCallId === undefined ? [] : [outcome];
}

function* playCalls(written: z.output<typeof Call>[], step: Step, context: StepContext): Generator<StepOutput> {
  const calls: { tool: string; args: unknown; result: unknown }[] = [];
  for (const call of written) {
    const made = yield* callOf(call, call.result === undefined, context);
    calls.push({ ...made, result: context.fill.json(call.result) });
  }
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
    "A tool call with streamed `args` (`auto` makes them up), then its `result`, after the user's `approval` if it has one. Without `result` it is the frontend's tool: the run ends, and the remaining steps answer the request that brings the result.",
  schema: ToolStep,
  isAlwaysLegal: true,
  resumeLabel: (step) => step.tool,
  play: (step, context) =>
    step.approval === undefined ? playCalls([step], step, context) : askApproval(step, context),
  resume: (step, context) => (step.approval === undefined ? [] : settleApproval(step, context)),
};

export const tools: StepKind<z.output<typeof ToolsStep>> = {
  name: "tools",
  description: "A list of `tool` steps, called at once, with their arguments interleaved.",
  schema: ToolsStep,
  isAlwaysLegal: true,
  resumeLabel: () => "tools",
  play: (step, context) => playCalls(step.tools, step, context),
};
