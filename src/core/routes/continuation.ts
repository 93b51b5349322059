import { isRecord, parseOrText } from "../data/json.js";
import { APPROVAL_CALL, type Continuation, INTERRUPT, messageText, OWN_CALL, resumeIdOf } from "./turn.js";

interface BodyMessage {
  role: string;
  content?: unknown;
  toolCallId?: string | null;
  tool_call_id?: unknown;
  toolCalls?: unknown;
}

export interface RunBody {
  messages: BodyMessage[];
  resume?: { interruptId: string; status?: string | null; payload?: unknown }[] | null;
  forwardedProps?: unknown;
}

type Reply = NonNullable<Continuation["replies"]>[number];

/** The first reply is the one that counts. */
export function continuationFrom(replies: Reply[]): Continuation {
  return { ids: replies.map(({ id }) => id), reply: replies[0]?.reply, status: replies[0]?.status, replies };
}

function toolReply(recent: BodyMessage[]): Reply | undefined {
  // Clients move a result next to its call, so it need not be last.
  const results = recent
    .filter(({ role }) => role === "tool")
    .map(({ content, toolCallId, tool_call_id: snake }) => ({ content, id: toolCallId ?? String(snake ?? "") }));
  const last = results.at(-1);
  if (!last) return undefined;
  // When several tools were called at once, the reply is the result of the frontend's tool, in any position.
  const { content, id } =
    results.findLast(({ id }) => resumeIdOf(id) === resumeIdOf(last.id) && !id.startsWith(OWN_CALL)) ?? last;
  return { id, reply: isRecord(content) ? content : parseOrText(messageText({ content })) };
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
  const id = quoted ?? (awaitsApproval ? `${INTERRUPT}_${call}` : undefined);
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
