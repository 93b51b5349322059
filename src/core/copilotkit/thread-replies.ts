// The replies of the routes under /threads.
import type { Message } from "@ag-ui/core";
import * as z from "zod";
import { type HttpError, type HttpReply, parseBody, readFields } from "../routes/http.js";
import { show } from "../text/messages.js";
import type { CopilotKitCall } from "./calls.js";
import { eventsIn } from "./history.js";
import { CopilotKitRefusal, jsonReply } from "./replies.js";
import { contentsOf, type Thread, type Threads } from "./threads.js";

const MOST_NAMED = 5;
const Change = z.object({ name: z.string().nullable().optional(), archived: z.boolean().optional() });
const Paging = z.object({
  limit: z.coerce.number("a whole number above 0").int().positive().optional(),
  cursor: z.coerce.number("the nextCursor of the page before").int().nonnegative().default(0),
});

function summaryOf({ id, name, agentId, archived, createdAt, updatedAt }: Thread): Record<string, unknown> {
  const times = { createdAt: new Date(createdAt).toISOString(), updatedAt: new Date(updatedAt).toISOString() };
  return { id, name, agentId, organizationId: "", createdById: "", archived, ...times };
}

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

function page(threads: Threads, query: URLSearchParams): HttpReply {
  const paging = Object.fromEntries(query);
  const { cursor, limit = Number.POSITIVE_INFINITY } = readFields(Paging, paging, "?agentId=default&limit=20");
  const agentId = query.get("agentId");
  const all = threads
    .list()
    .filter((thread) => !agentId || thread.agentId === agentId)
    .filter((thread) => !thread.archived || query.get("includeArchived") === "true");
  const next = cursor + limit;
  return jsonReply({
    threads: all.slice(cursor, next).map(summaryOf),
    nextCursor: next < all.length ? `${next}` : null,
  });
}

/** Knowing a thread's id is enough to read it, so only a caller that may list the threads is told of others. */
function unknownThread(id: string, threads: Threads, mayList: boolean): CopilotKitRefusal {
  const latest = mayList ? threads.list().slice(0, MOST_NAMED) : [];
  const choices = latest.length > 0 ? ` The latest are ${latest.map((thread) => show(thread.id)).join(", ")}.` : "";
  const message = `There is no thread ${show(id)}. A thread begins with its first run, and GET /threads lists them.`;
  return new CopilotKitRefusal(404, "Thread not found", message + choices);
}

/** `distrust` is why this caller may not read the journal, if it may not. */
export function threadReply(call: CopilotKitCall, threads: Threads, distrust: HttpError | undefined): HttpReply {
  const { threadId } = call.params;
  if (threadId === undefined) {
    if (distrust) throw distrust;
    if (call.name === "list") return page(threads, call.query);
    threads.clear(true);
    return { status: 204, headers: {}, body: "" };
  }
  const thread = threads.find(threadId);
  if (!thread) throw unknownThread(threadId, threads, !distrust);
  switch (call.name) {
    case "messages":
      return jsonReply({ messages: contentsOf(thread).messages.map(listed) });
    case "state":
      return jsonReply({ state: contentsOf(thread).state ?? null });
    case "events":
      return jsonReply({ events: eventsIn(thread.history.join("")) });
    case "archive":
      threads.update(thread, { archived: true });
      return jsonReply({ threadId, archived: true });
    case "delete":
      threads.forget(thread, "its thread was deleted");
      return jsonReply({ threadId, deleted: true });
    default:
      threads.update(thread, readFields(Change, parseBody(call.body), '{"name": "Paris in May"}'));
      return jsonReply(summaryOf(thread));
  }
}
