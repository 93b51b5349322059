import type { Message } from "@ag-ui/core";
import { replyIn } from "../conversation/replies.js";
import { isRecord } from "../data/json.js";

/** A tool call in a request's history. */
export interface Call {
  id: string;
  name: string;
  args: unknown;
  /** The index of its message. */
  place: number;
  /** The indexes of the tool messages that answer it. */
  results: number[];
}

export interface Calls {
  calls: Call[];
  /** The last call that has each id, since providers use an id again. */
  latest: Map<string, Call>;
  /** The tool messages that follow no call of their id. */
  strays: { id: string; place: number }[];
}

/** Gives each tool message to the nearest earlier call of its id. */
export function callsIn(messages: Message[]): Calls {
  const found: Calls = { calls: [], latest: new Map(), strays: [] };
  for (const [place, message] of messages.entries()) {
    const made: unknown = message.role === "assistant" && message.toolCalls;
    for (const { id, function: called } of Array.isArray(made) ? made.filter(isRecord) : []) {
      const { name, arguments: args } = isRecord(called) ? called : {};
      const call: Call = { id: String(id), name: String(name), args, place, results: [] };
      found.calls.push(call);
      found.latest.set(call.id, call);
    }
    const id = message.role === "tool" && replyIn({ ...message, content: "" }).id;
    if (id && !found.latest.get(id)?.results.push(place)) found.strays.push({ id, place });
  }
  return found;
}
