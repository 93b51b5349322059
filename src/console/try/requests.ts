// Each request is worked out from the exchanges so far, so it can be copied before it is sent, or sent again.
import { type Message, PROTOCOL_VERSION, type ResumeEntry, type Tool } from "@ag-ui/core";
import type { Question } from "../../core/routes/chat-client.js";
import { freshIds } from "../../core/text/ids.js";
import type { Pending } from "../stream/parsed-run.js";
import type { UserAction } from "../stream/surface.js";
import type { Exchange, Outgoing } from "./exchange.js";
import type { Setup } from "./setup.js";

/** The tester's answer to one interrupt or tool call. */
export interface Answer {
  to: Pending;
  /** The words for the user's bubble. */
  said: string;
  payload: unknown;
}

/** The messages that a client holds after an exchange. */
function messagesAfter({ sent, parsed }: Exchange): Message[] {
  // The cast holds, because this file made the body.
  const history = parsed.hasSnapshot ? [] : (sent.body.messages as Message[]);
  const byId = new Map([...history, ...parsed.conversation.messages].map((message) => [message.id, message]));
  return [...byId.values()].filter(({ role }) => role !== "activity");
}

/** A request on the agent route that goes on from `previous`, or else begins a thread. */
function agentRequest(previous: Exchange | undefined, added: Message[], fields: Question["body"] = {}): Question {
  const body = {
    threadId: previous?.sent.body.threadId ?? freshIds("thread"),
    runId: freshIds("run"),
    protocolVersion: PROTOCOL_VERSION,
    messages: [...(previous ? messagesAfter(previous) : []), ...added],
    state: previous?.parsed.conversation.state ?? {},
    tools: previous?.sent.body.tools ?? [],
    context: [],
    forwardedProps: {},
    ...fields,
  };
  return { path: "/agent", body };
}

/** The exchange on the agent route that the next one goes on from. A reply that failed counts as not given. */
export function lastAgentExchange(exchanges: Exchange[]): Exchange | undefined {
  return exchanges.findLast(({ sent, hasFailed }) => sent.route === "agent" && (sent.kind === "prompt" || !hasFailed));
}

/** The answer that a follow-up would go on from. */
export function lastAnswer(exchanges: Exchange[]): Exchange | undefined {
  const last = exchanges.findLast(({ sent }) => sent.route === "answer");
  return last?.parsed.threadId ? last : undefined;
}

/** `tools` are those of the tester's UI. They are declared, because `#tool` and `args: auto` need their schemas. */
export function promptRequest(exchanges: Exchange[], { route, prompt }: Setup, tools: Tool[]): Outgoing {
  const shown = { route, kind: "prompt", said: prompt } as const;
  if (route === "agent") {
    const previous = lastAgentExchange(exchanges);
    const message: Message = { id: freshIds("msg"), role: "user", content: prompt };
    return { ...shown, ...agentRequest(previous, [message], { tools }), startsThread: !previous };
  }
  const path = `/orgs/demo/agents/demo/${route}`;
  if (route === "answer") return { ...shown, path, body: { q: prompt }, startsThread: true };
  const answer = lastAnswer(exchanges)?.parsed;
  const conversationId = answer?.threadId ?? freshIds("thread");
  const body = { q: prompt, conversationId, conversationToken: answer?.header.conversationToken };
  return { ...shown, path, body, startsThread: !answer };
}

export function replyRequest(previous: Exchange | undefined, answers: Answer[]): Outgoing {
  const resume: ResumeEntry[] = [];
  const results: Message[] = [];
  for (const { to, payload } of answers) {
    const content = typeof payload === "string" ? payload : JSON.stringify(payload);
    if (to.kind === "interrupt") resume.push({ interruptId: to.id, status: "resolved", payload });
    else results.push({ id: freshIds("msg"), role: "tool", toolCallId: to.id, content });
  }
  const request = agentRequest(previous, results, resume.length > 0 ? { resume } : {});
  return { ...request, route: "agent", kind: "reply", said: answers.map(({ said }) => said).join(", ") };
}

export function actionRequest(previous: Exchange | undefined, userAction: UserAction): Outgoing {
  const request = agentRequest(previous, [], { forwardedProps: { a2uiAction: { userAction } } });
  return { ...request, route: "agent", kind: "action", said: `Action: ${userAction.name}` };
}

export function retryRequest({ sent }: Exchange): Outgoing {
  const body = sent.route === "agent" ? { ...sent.body, runId: freshIds("run") } : sent.body;
  return { ...sent, body, isRetry: true, startsThread: false };
}

/** Puts the form's faults in the query, in place of any that are there. */
export function withFaults(request: Outgoing, faults: string): Outgoing {
  const query = faults.trim() && `?${new URLSearchParams({ faults: faults.trim() })}`;
  return { ...request, path: request.path.replace(/\?.*/, "") + query };
}
