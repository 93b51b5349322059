import type { Message, RunFinishedOutcome } from "@ag-ui/core";
import * as z from "zod";
import { continuationOf } from "../conversation/replies.js";
import { messageText } from "../protocol/message-text.js";
import { listOf, readFields } from "./http.js";
import type { Ending, Route } from "./turn.js";

const EXAMPLE = '{"threadId": "t1", "runId": "r1", "messages": [{"id": "m1", "role": "user", "content": "Hello"}]}';

// Looser than RunAgentInput, because real frontends leave out fields that it requires and send null for others.
const Optional = z.string().nullish();
const BodyMessage = z
  .looseObject({
    id: Optional,
    role: z.string(),
    content: z.unknown().optional(),
    toolCallId: Optional,
  })
  .check(({ value: { role, content }, issues }) => {
    if (role !== "user" || content == null || typeof content === "string" || Array.isArray(content)) return;
    issues.push({ code: "custom", path: ["content"], input: content, message: "a string or a list of parts" });
  });
const Body = z.looseObject({
  threadId: Optional,
  runId: Optional,
  thread_id: Optional,
  run_id: Optional,
  messages: listOf(BodyMessage),
  resume: listOf(
    z.looseObject({ interruptId: z.string(), status: Optional, payload: z.unknown().optional() }),
  ).nullish(),
});

function outcomeOf(ending: Ending, isAgUi0: boolean): RunFinishedOutcome | undefined {
  if (ending.kind === "interrupt") return { type: "interrupt", interrupts: ending.interrupts };
  if (isAgUi0) return undefined;
  return { type: "success", pendingToolCallIds: ending.kind === "tools" ? ending.toolCallIds : undefined };
}

export const agentRoute: Route = {
  name: "agent",
  paths: ["/agent"],
  history: "request",
  chunked: false,
  wholeArguments: false,
  warmUp: [],
  fallback: "default",
  read(input, params, newId) {
    const body = readFields(Body, input, EXAMPLE);
    const madeUp: string[] = [];
    const makeUp = (field: "thread" | "run"): string => {
      madeUp.push(`${field}Id`);
      return newId(field);
    };
    const asked = body.messages.findLastIndex((message) => message.role === "user");
    return {
      route: agentRoute,
      prompt: messageText(body.messages[asked]),
      threadId: body.threadId || body.thread_id || makeUp("thread"),
      runId: body.runId || body.run_id || makeUp("run"),
      number: body.messages.filter((message) => message.role === "user").length,
      params,
      body,
      // The cast is safe, because these messages only go back to the client that sent them.
      messages: body.messages as Message[],
      state: body.state ?? undefined,
      isAgUi0: body.protocolVersion == null,
      continuation: continuationOf(body, asked),
      madeUp,
      warnings: [],
    };
  },
  close({ threadId, runId, isAgUi0 }, ending) {
    const result = ending.kind === "done" ? ending.result : undefined;
    return { type: "RUN_FINISHED", threadId, runId, result, outcome: outcomeOf(ending, isAgUi0) };
  },
};
