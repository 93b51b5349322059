// A thread as it is given out, which is without its credentials.
import type { Message } from "@ag-ui/core";
import { credentialsInData } from "../credentials/find.js";
import { Hiding } from "../credentials/hiding.js";
import type { RunEvent } from "../protocol/events.js";
import { contentsOf, type Thread } from "./thread.js";

/** A thread as a list shows it. The times are ISO strings. */
export interface ThreadSummary {
  id: string;
  name: string | null;
  agent: string;
  createdAt: string;
  updatedAt: string;
}

/** A thread with what a client holds of it. */
export interface WholeThread extends ThreadSummary {
  messages: Message[];
  state: unknown;
}

export function summaryOf({ id, name, agent, createdAt, updatedAt }: Thread): ThreadSummary {
  return {
    id,
    name,
    agent,
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
  };
}

function hidingOf(thread: Thread, { messages, state } = contentsOf(thread)): Hiding {
  const fromUser = messages.filter(({ role }) => role === "user" || role === "tool");
  return new Hiding([...thread.credentials, ...credentialsInData([fromUser, state])], [thread.id]);
}

export function wholeThread(thread: Thread): WholeThread {
  const contents = contentsOf(thread);
  const { messages, state = {} } = contents;
  return { ...summaryOf(thread), ...hidingOf(thread, contents).value({ messages, state }) };
}

/** The events of the runs that are over, oldest first. */
export function eventsOf(thread: Thread | undefined): RunEvent[] {
  return thread?.runs ? hidingOf(thread).events(thread.runs.flatMap((json) => JSON.parse(json))) : [];
}
