// What a request brings back to a run that ended waiting: tool results, a resume or a click.
import { isRecord, parseOrText } from "../data/json.js";
import { messageText } from "../protocol/message-text.js";
import { APPROVAL_CALL, approvalOf, INTERRUPT, OWN_CALL, resumeIdOf } from "./resume-ids.js";

/** What a request says to one tool call, interrupt, question or surface. */
export interface Reply {
  id: string;
  reply: unknown;
  /** Only a resume has one. */
  status?: string;
  /** Set when a tool message says that its tool failed. */
  error?: string;
}

/** All that a request answers. Its own `reply` is the one that counts. */
export interface Continuation extends Omit<Reply, "id"> {
  /** The latest first. */
  ids: string[];
  /** When each id has a reply of its own: those, in the same order. */
  replies?: Reply[];
}

interface BodyMessage {
  role: string;
  content?: unknown;
  toolCallId?: string | null;
  tool_call_id?: unknown;
  toolCalls?: unknown;
  error?: unknown;
}

export interface RunBody {
  messages: BodyMessage[];
  resume?: { interruptId: string; status?: string | null; payload?: unknown }[] | null;
  forwardedProps?: unknown;
}

/** The first reply is the one that counts. */
export function continuationFrom(replies: Reply[]): Continuation {
  const { reply, status, error } = replies[0] ?? {};
  return { ids: replies.map(({ id }) => id), reply, status, error, replies };
}

export function replyIn({ content, toolCallId, tool_call_id: snake, error }: BodyMessage): Reply {
  return {
    id: toolCallId ?? String(snake ?? ""),
    reply: isRecord(content) ? content : parseOrText(messageText({ content })),
    error: error ? (typeof error === "string" ? error : JSON.stringify(error)) : undefined,
  };
}

function toolReply(recent: BodyMessage[]): Reply | undefined {
  // Clients move a result next to its call, so it need not be last.
  const results = recent.filter(({ role }) => role === "tool").map(replyIn);
  const last = results.at(-1);
  if (!last) return undefined;
  // When several tools were called at once, the reply is the result of the frontend's tool, in any position.
  return results.findLast(({ id }) => resumeIdOf(id) === resumeIdOf(last.id) && !id.startsWith(OWN_CALL)) ?? last;
}

/** Some clients answer an interrupt in `forwardedProps.command`, mostly without saying which. */
export function commandOf({ forwardedProps }: Pick<RunBody, "forwardedProps">): Record<string, unknown> | undefined {
  const command = isRecord(forwardedProps) ? forwardedProps.command : undefined;
  return isRecord(command) && command.resume !== undefined ? command : undefined;
}

function commandContinuation(command: Record<string, unknown>, recent: BodyMessage[]): Continuation {
  const calls = recent.flatMap(({ toolCalls }) => (Array.isArray(toolCalls) ? toolCalls.filter(isRecord) : []));
  const call = String(calls.at(-1)?.id);
  const awaitsApproval = call.startsWith(APPROVAL_CALL) && !recent.some(({ toolCallId }) => toolCallId === call);
  const quoted = new RegExp(`"(${INTERRUPT}_\\w+)\\\\?"`).exec(JSON.stringify(command))?.[1];
  const id = quoted ?? (awaitsApproval ? approvalOf(call) : undefined);
  const reply = typeof command.resume === "string" ? parseOrText(command.resume) : command.resume;
  return { ids: id ? [id] : [], reply, status: "resolved" };
}

/** What a request answers. `asked` is the place of its last user message: results from before that are history. */
export function continuationOf(body: RunBody, asked: number): Continuation | undefined {
  const { resume, messages, forwardedProps } = body;
  if (resume?.length) {
    const replies = resume.map(({ interruptId: id, payload, status }) => ({
      id,
      reply: payload,
      status: status ?? "resolved",
    }));
    return continuationFrom(replies.reverse());
  }
  const recent = messages.slice(asked + 1);
  const result = toolReply(recent);
  // A client may repeat its forwardedProps in the request that brings a tool's result.
  const freshResult = result && recent.at(-1)?.role === "tool" && !result.id.startsWith(OWN_CALL) ? [result] : [];
  const a2uiAction = isRecord(forwardedProps) ? forwardedProps.a2uiAction : undefined;
  if (isRecord(a2uiAction) && isRecord(a2uiAction.userAction)) {
    const { userAction } = a2uiAction;
    return continuationFrom([{ id: String(userAction.surfaceId), reply: userAction }, ...freshResult]);
  }
  const command = commandOf(body);
  if (command && freshResult.length === 0) return commandContinuation(command, recent);
  return result && continuationFrom([result]);
}
