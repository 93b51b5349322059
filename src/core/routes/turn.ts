import type { Interrupt, Message } from "@ag-ui/core";
import type { RunEvent } from "../protocol/events.js";
import type { NewId } from "../text/ids.js";
import type { MockRequest } from "./http.js";

export const ROUTE_NAMES = ["answer", "follow-up", "agent"] as const;
export type RouteName = (typeof ROUTE_NAMES)[number];

/** Begins the id of a tool call whose result the scenario gives itself. */
export const OWN_CALL = "tool";

/** The resume id is the end of a tool call's or an interrupt's id. It says where the scenario goes on. */
export function resumeIdOf(id: string): string {
  return id.slice(id.lastIndexOf("_") + 1);
}

/** What a request brings back to a run that ended waiting. */
export interface Continuation {
  /** The tool calls or interrupts that it answers, the latest first. */
  ids: string[];
  reply: unknown;
  status?: string;
}

/** A request made uniform. */
export interface Turn {
  request: MockRequest;
  route: Route;
  /** A responder gets it without its triggers. */
  prompt: string;
  threadId: string;
  runId: string;
  /** Which user message of the thread this is, from 1. */
  number: number;
  params: Record<string, string>;
  body: Record<string, unknown>;
  messages: Message[];
  state: unknown;
  /** From a 0.0.x client, which rejects some things that 1.0 added. */
  legacy: boolean;
  continuation?: Continuation;
  /** What the mock tolerated, but a real backend may not. */
  warnings: readonly string[];
}

/** How a scenario's steps came to a stop. */
export type Ending =
  | { kind: "done"; result: unknown }
  | { kind: "error"; message: string; code?: string }
  | { kind: "tools"; toolCallIds: string[] }
  | { kind: "interrupt"; interrupt: Interrupt };

/** An HTTP contract: a body shape, and the events around a scenario. */
export interface Route {
  name: RouteName;
  /** As shown to users. */
  path: string;
  /** Matches its paths. Named groups become `params`. */
  pattern: RegExp;
  /** Text goes as TEXT_MESSAGE_CHUNK, not as START, CONTENT and END. */
  chunked: boolean;
  /** Steps shown before a scenario that has none of its own. */
  warmUp: string[];
  /** The scenario for a prompt that picks none. */
  fallback: string;
  /** Throws an HttpError for a body that is not this route's. */
  read(body: unknown, params: Record<string, string>, newId: NewId): Omit<Turn, "request">;
  /** The events after RUN_STARTED. */
  open(turn: Turn, newId: NewId): RunEvent[];
  close(turn: Turn, ending: Exclude<Ending, { kind: "error" }>): RunEvent;
}

/** The request's messages, made fit to send back: each has an id, and no field is null. */
export function historyOf({ messages }: Turn, newId: NewId): Message[] {
  return messages.map((message) => {
    const present = Object.entries(message).filter(([, value]) => value !== null);
    return { ...Object.fromEntries(present), id: message.id || newId("msg") } as Message;
  });
}
