// The replies of the routes under /threads.
import type { Message } from "@ag-ui/core";
import * as z from "zod";
import { type HttpReply, type MockRequest, notTrusted, parseBody, readFields } from "../routes/http.js";
import { show } from "../text/messages.js";
import { eventsOf, summaryOf, wholeThread } from "../threads/reading.js";
import type { Thread } from "../threads/thread.js";
import type { Threads } from "../threads/threads.js";
import type { CopilotKitCall } from "./calls.js";
import { CopilotKitRefusal, jsonReply } from "./replies.js";

const MOST_NAMED = 5;
const Change = z.object({ name: z.string().nullable().optional(), archived: z.boolean().optional() });
const Paging = z.object({
  limit: z.coerce.number("a whole number above 0").int().positive().optional(),
  cursor: z
    .string()
    .regex(/^-?\d+_\d+$/, "the nextCursor of the page before")
    .optional(),
});

function listingOf(thread: Thread): Record<string, unknown> {
  const { agent, ...summary } = summaryOf(thread);
  return { ...summary, agentId: agent, organizationId: "", createdById: "", archived: thread.archived };
}

/** The threads that CopilotKit's client can replay: those of its own routes, and the declared ones. */
const ownThreads = (threads: Threads, request: MockRequest): Thread[] =>
  threads.list(request).filter(({ runs }) => runs);

/** The runtime lists a tool call flat, and not as AG-UI nests it. */
function listed(message: Message): Record<string, unknown> {
  const { id, role, content } = message;
  const calls = message.role === "assistant" && Array.isArray(message.toolCalls) ? message.toolCalls : [];
  const toolCalls = calls.map((call) => ({
    id: call?.id,
    name: call?.function?.name,
    args: call?.function?.arguments,
  }));
  const toolCallId = message.role === "tool" ? message.toolCallId : undefined;
  return { id, role, content, toolCallId, toolCalls: toolCalls.length > 0 ? toolCalls : undefined };
}

/** The cursor names the last thread's place in time, so a change to an earlier page makes the next one skip nothing. */
function page(threads: Thread[], query: URLSearchParams): HttpReply {
  const { cursor, limit } = readFields(Paging, Object.fromEntries(query), "?agentId=default&limit=20");
  const [time = Infinity, order = 0] = cursor?.split("_").map(Number) ?? [];
  const agentId = query.get("agentId");
  const rest = threads
    .filter((thread) => !agentId || thread.agent === agentId)
    .filter((thread) => !thread.archived || query.get("includeArchived") === "true")
    .filter((thread) => thread.updatedAt < time || (thread.updatedAt === time && thread.order < order));
  const shown = rest.slice(0, limit);
  const last = shown.length < rest.length ? shown.at(-1) : undefined;
  return jsonReply({ threads: shown.map(listingOf), nextCursor: last ? `${last.updatedAt}_${last.order}` : null });
}

function unknownThread(id: string, others: Thread[]): CopilotKitRefusal {
  const latest = others.slice(0, MOST_NAMED).map((thread) => show(thread.id));
  const choices = latest.length > 0 ? ` The latest are ${latest.join(", ")}.` : "";
  const message = `There is no thread ${show(id)}. A thread begins with its first run, and GET /threads lists them.`;
  return new CopilotKitRefusal(404, "Thread not found", message + choices);
}

export function threadReply(call: CopilotKitCall, request: MockRequest, threads: Threads): HttpReply {
  const { threadId } = call.params;
  if (call.name === "list") return page(ownThreads(threads, request), call.query);
  if (threadId === undefined) {
    if (request.untrustedPage !== undefined) throw notTrusted(request, "this route, which clears every thread");
    for (const thread of ownThreads(threads, request)) threads.remove(thread);
    return { status: 204, headers: {}, body: "" };
  }
  const thread = threads.getFor(request, threadId);
  if (!thread?.runs) throw unknownThread(threadId, ownThreads(threads, request));
  if (call.name === "messages") return jsonReply({ messages: wholeThread(thread).messages.map(listed) });
  if (call.name === "state") return jsonReply({ state: thread.state === undefined ? null : wholeThread(thread).state });
  if (call.name === "events") return jsonReply({ events: eventsOf(thread) });
  if (request.untrustedPage !== undefined && thread.isPublic)
    throw notTrusted(request, "this route on a declared thread");
  switch (call.name) {
    case "archive":
      threads.update(thread, { archived: true });
      return jsonReply({ threadId, archived: true });
    case "delete":
      threads.remove(thread);
      return jsonReply({ threadId, deleted: true });
    default:
      threads.update(thread, readFields(Change, parseBody(call.body), '{"name": "Paris in May"}'));
      return jsonReply(listingOf(thread));
  }
}
