import { isRecord } from "../data/json.js";
import type { Turn } from "../routes/turn.js";
import type { StepContext } from "./context.js";

const ID_FIELDS = ["messageId", "parentMessageId", "toolCallId", "entityId"];
const OPENS = /_(START|CHUNK)$/;

interface WrittenIds {
  /** The ids of the messages and tool calls before the question. */
  earlier: Set<unknown>;
  /** The ids that this turn has given out, in this run or in one that it continues. */
  own: Set<unknown>;
}

const idsByTurn = new WeakMap<Turn, WrittenIds>();

function idsIn(messages: Turn["messages"]): Set<unknown> {
  const calls = messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);
  return new Set([...messages, ...calls].map((item) => isRecord(item) && item.id));
}

function writtenIds(turn: Turn): WrittenIds {
  const asked = turn.messages.findLastIndex(({ role }) => role === "user") + 1;
  const ids = idsByTurn.get(turn) ?? {
    earlier: idsIn(turn.messages.slice(0, turn.number > 1 ? asked : 0)),
    own: idsIn(turn.messages.slice(asked)),
  };
  idsByTurn.set(turn, ids);
  return ids;
}

/**
 * Adds the turn's number to an id that an event opens and an earlier turn has used, or the client would put the new
 * answer into the old one. An event that only refers to something earlier stays as it is.
 */
export function withUnusedIds(event: Record<string, unknown>, { turn }: Pick<StepContext, "turn">): object {
  const { earlier, own } = writtenIds(turn);
  const result = { ...event };
  for (const field of ID_FIELDS.filter((name) => typeof event[name] === "string" && earlier.has(event[name]))) {
    const renamed = `${event[field]}-${turn.number}`;
    if (OPENS.test(String(event.type)) || (event.type === "TOOL_CALL_RESULT" && field === "messageId"))
      own.add(renamed);
    if (own.has(renamed)) result[field] = renamed;
  }
  return result;
}
