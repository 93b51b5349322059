// A client keeps the messages that a snapshot shares with it, and puts the others after them. So a recorded snapshot
// gets this thread's history and question, or the answer would end up above the question.
import type { Message } from "@ag-ui/core";
import { isRecord } from "../data/json.js";
import { hasType } from "../protocol/events.js";
import { fold } from "../text/keywords.js";
import type { Recording } from "./recording.js";

const fieldOf = (message: unknown, name: string): unknown => isRecord(message) && message[name];
const isFrom = (role: string) => (message: unknown) => fieldOf(message, "role") === role;

/** The objects of an event that have a list of messages: a snapshot, or the input that RUN_STARTED echoes. */
export function messageHolders(event: unknown): { messages: unknown[] }[] {
  const holders: unknown[] = hasType(event) ? [event, event.input] : [];
  return holders.filter((holder): holder is { messages: unknown[] } => Array.isArray(fieldOf(holder, "messages")));
}

/** Finds the recorded question in a list of messages. It need not be the last from the user, since a run may add some. */
export function questionFinder({ parts, header }: Recording): (messages: unknown[]) => number {
  const events = parts.flatMap(({ frames }) => frames.map(({ value }) => value)).filter(hasType);
  const streamed = new Set<unknown>(events.flatMap((event) => (event.role === "user" ? [] : (event.messageId ?? []))));
  const prompt = fold(JSON.stringify(header?.prompt ?? "").slice(1, -1));
  return (messages) => {
    const answer = messages.findIndex((message) => !isFrom("user")(message) && streamed.has(fieldOf(message, "id")));
    const asked = [...messages.keys()].filter((at) => isFrom("user")(messages[at]) && (answer < 0 || at < answer));
    const fitting = asked.filter((at) => fold(JSON.stringify(fieldOf(messages[at], "content") ?? "")).includes(prompt));
    const counted = asked[Number(header?.turn) - 1];
    return fitting.find((at) => at === counted) ?? fitting.at(-1) ?? asked.at(-1) ?? -1;
  };
}

/** Whether the question at `theirs` gives way to the thread's own. */
export function canJoin({ header }: Recording, theirs: number, history: Message[]): boolean {
  const ours = history.findLastIndex(isFrom("user"));
  // In a new thread, a capture's earlier messages are kept as they are, because they may be the bug that it shows.
  return theirs >= 0 && ours >= 0 && (header !== undefined || ours > 0 || theirs === 0);
}

/** The thread's own messages up to its question, then the recorded ones with the tool results that the client gave. */
export function joinThread(messages: unknown[], theirs: number, history: Message[]): unknown[] {
  const ours = history.findLastIndex(isFrom("user"));
  const system = history.some(isFrom("system")) ? [] : messages.slice(0, theirs).filter(isFrom("system"));
  const results = new Map(history.slice(ours).map((message) => [fieldOf(message, "toolCallId"), message]));
  const later = messages.slice(theirs + 1).map((message) => {
    const own = isFrom("tool")(message) ? results.get(fieldOf(message, "toolCallId")) : undefined;
    return own?.role === "tool" && own.id !== fieldOf(message, "id") ? own : message;
  });
  return [...system, ...history.slice(0, ours), Object.assign({}, messages[theirs], history[ours]), ...later];
}
