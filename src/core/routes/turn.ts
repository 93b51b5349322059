import type { Interrupt, Message } from "@ag-ui/core";
import { isRecord } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import type { NewId } from "../text/ids.js";
import type { HttpReply, MockRequest } from "./http.js";

export const ROUTE_NAMES = ["answer", "follow-up", "agent"] as const;
export type RouteName = (typeof ROUTE_NAMES)[number];

/** Begins the id of a tool call whose result the scenario gives itself. */
export const OWN_CALL = "tool";

/** Begins the id of a tool call that waits for approval. Its interrupt's id is the same, after INTERRUPT and `_`. */
export const APPROVAL_CALL = `${OWN_CALL}_approval`;
export const INTERRUPT = "int";
/** Begins the id of an `ask` step's message. */
export const QUESTION = "ask";
/** Begins the id of an A2UI surface. */
export const SURFACE = "surface";
export const SURFACE_ACTIVITY = "a2ui-surface";

const ROLES = ["user", "assistant", "system", "developer", "tool", "activity", "reasoning"];

export function hasKnownRole({ role }: { role: string }): boolean {
  return ROLES.includes(role);
}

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
  /** When each id has a reply of its own: those, in the same order. */
  replies?: { id: string; reply: unknown; status?: string }[];
}

/** What a scenario's earlier runs gathered, worked out from the messages. */
export interface Earlier {
  answers: Record<string, string>;
  approved: boolean;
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
  isAgUi0: boolean;
  continuation?: Continuation;
  /** The slots or groups that the scenario's first prompt matched. */
  match?: Record<string, string>;
  earlier?: Earlier;
  /** More headers whose values a placeholder may print. */
  shownHeaders?: readonly string[];
  /** From `#minimal` or `#extreme`. */
  argumentSize?: "minimal" | "extreme";
  /** What the mock tolerated, but a real backend may not. */
  warnings: readonly string[];
}

/** How a scenario's steps came to a stop. */
export type Ending =
  | { kind: "done"; result: unknown }
  | { kind: "error"; message: string; code?: string }
  | { kind: "tools"; toolCallIds: string[] }
  | { kind: "interrupt"; interrupts: Interrupt[] }
  /** It waits for the user's next message, or for an action on an A2UI surface. */
  | { kind: "user" }
  | { kind: "http"; reply: HttpReply };

/** An HTTP contract: a body shape, and the events around a scenario. */
export interface Route {
  name: RouteName;
  /** As shown to users. */
  path: string;
  /** Matches its paths. Named groups become `params`. */
  pattern: RegExp;
  /** The body's field that holds the prompt, on a route that takes no `messages`. */
  promptField?: string;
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
  close(turn: Turn, ending: Exclude<Ending, { kind: "error" | "http" }>): RunEvent;
}

/** The request's messages, made fit to send back: each has a known role and an id, and no field is null. */
export function historyOf({ messages }: Turn, newId: NewId): Message[] {
  return messages.filter(hasKnownRole).map((message) => {
    const present = Object.entries(message).filter(([, value]) => value !== null);
    return { ...Object.fromEntries(present), id: message.id || newId("msg") } as Message;
  });
}

/** The text of a message. Some clients send it as `parts`, whose text is in `content`. */
export function messageText(message: { content?: unknown; parts?: unknown } | undefined): string {
  const content = message?.content || message?.parts;
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .map((part) => (isRecord(part) && part.type === "text" ? (part.text ?? part.content) : undefined))
    .filter((text) => typeof text === "string")
    .join("\n");
}

/** The tools that the UI declares. */
export function declaredTools({ body: { tools } }: Pick<Turn, "body">): { name: string; parameters?: unknown }[] {
  const all = Array.isArray(tools) ? tools.filter(isRecord) : [];
  return all.flatMap(({ name, parameters }) => (typeof name === "string" ? [{ name, parameters }] : []));
}

/** The tool that a request forces, in OpenAI's form or in Anthropic's and the AI SDK's. */
export function forcedTool({ body: { forwardedProps } }: Pick<Turn, "body">): string | undefined {
  const choice = isRecord(forwardedProps) ? forwardedProps.toolChoice : undefined;
  if (!isRecord(choice)) return undefined;
  const name = isRecord(choice.function) ? choice.function.name : (choice.toolName ?? choice.name);
  return typeof name === "string" && name !== "" ? name : undefined;
}
