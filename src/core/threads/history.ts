// What a turn knows of its thread, and what the thread holds after it.
import type { Message } from "@ag-ui/core";
import type { RunEvent } from "../protocol/events.js";
import { messageText } from "../protocol/message-text.js";
import { PatchedValue } from "../protocol/patches.js";
import { Transcript } from "../protocol/transcript.js";
import { historyOf, type Turn } from "../routes/turn.js";
import { mergeMessages } from "./merge.js";
import { type Contents, contentsOf, mayUse, type Thread } from "./thread.js";
import type { Threads } from "./threads.js";

const isUsers = ({ role }: Message): boolean => role === "user";

/** A request's own messages. One with no id gets the same id in each request of its thread. */
export function broughtMessages(turn: Turn): Message[] {
  let count = 0;
  return historyOf(turn, (prefix) => `${prefix}_${++count}`);
}

/** The thread that a turn goes on with. Throws an HttpError for a follow-up in a thread that is not the caller's. */
export function threadOf({ route, request, threadId }: Turn, threads: Threads): Thread | undefined {
  if (route.history === "thread") return threads.getFor(request, threadId);
  const thread = route.history === "request" ? threads.get(threadId) : undefined;
  return thread && mayUse(request, thread) ? thread : undefined;
}

/** Gives a turn what its thread knows. */
export function withHistory(turn: Turn, thread: Thread | undefined): Turn {
  if (!thread) return turn;
  if (turn.route.history === "request")
    return { ...turn, answeredBy: () => earlierAnswers(contentsBefore(turn, contentsOf(thread))) };
  // A follow-up may come while the answer before it still streams.
  const { messages, state, answeredBy } = [...thread.going].at(-1)?.contents() ?? contentsOf(thread);
  const all = [...renamed(messages, turn.messages), ...turn.messages];
  return { ...turn, messages: all, state, number: all.filter(isUsers).length, answeredBy: () => answeredBy };
}

/** Under a seed, a question that is asked twice gets the same ids twice. The earlier messages give theirs up. */
function renamed(earlier: Message[], later: { id: unknown }[]): Message[] {
  const taken = new Set(later.map(({ id }) => id));
  return earlier.map((message, place) =>
    taken.has(message.id) ? { ...message, id: message.id.replace("_", `_${place}_`) } : message,
  );
}

function earlierAnswers({ messages, answeredBy }: Contents): Contents["answeredBy"] {
  const current = messages.findLast(isUsers)?.id;
  return new Map([...answeredBy].filter(([id]) => id !== current));
}

/** What a thread holds once a turn has brought its messages. */
function contentsBefore(turn: Turn, stored: Contents): Contents {
  const brought = broughtMessages(turn);
  const goesOn = turn.continuation !== undefined && brought.at(-1)?.role !== "tool";
  const messages = mergeMessages(stored.messages, brought, goesOn);
  // A message that has been edited or taken back no longer has its answer.
  const texts = new Map(messages.filter(isUsers).map((message) => [message.id, messageText(message)]));
  const unchanged = stored.messages.filter((message) => texts.get(message.id) === messageText(message));
  const ids = new Set(unchanged.map(({ id }) => id));
  const answeredBy = new Map([...stored.answeredBy].filter(([id]) => ids.has(id)));
  return { messages, state: turn.state ?? stored.state, answeredBy };
}

/** What a thread holds after a turn that `scenario` has answered with these events. */
export function contentsAfter(turn: Turn, stored: Contents, events: RunEvent[], scenario: string): Contents {
  const before = turn.route.history === "request" ? contentsBefore(turn, stored) : withQuestion(turn, stored, events);
  const transcript = new Transcript(before.messages);
  let state = new PatchedValue(before.state);
  for (const event of events) {
    transcript.add(event);
    if (event.type === "STATE_SNAPSHOT") state = new PatchedValue(event.snapshot);
    if (event.type === "STATE_DELTA") state.apply(event.delta);
  }
  const answeredBy = new Map(before.answeredBy);
  const asked = before.messages.findLast(isUsers);
  if (asked && !turn.continuation) answeredBy.set(asked.id, scenario);
  return { messages: transcript.finish(), state: state.value, answeredBy };
}

/** The stored contents with the one question that a request on the answer or the follow-up route brings. */
function withQuestion(turn: Turn, stored: Contents, events: RunEvent[]): Contents {
  const question = turn.messages.slice(-1);
  const sent = events.flatMap((event) => ("messageId" in event ? [{ id: event.messageId }] : []));
  return { ...stored, messages: [...renamed(stored.messages, [...question, ...sent]), ...question] };
}
