import type { Interrupt, Message } from "@ag-ui/core";
import type { Continuation } from "../conversation/replies.js";
import { isRecord } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import type { NewId } from "../text/ids.js";
import type { HttpReply, MockRequest } from "./http.js";

export const ROUTE_NAMES = ["answer", "follow-up", "agent"] as const;
export type RouteName = (typeof ROUTE_NAMES)[number];

export const SURFACE_ACTIVITY = "a2ui-surface";

const ROLES = ["user", "assistant", "system", "developer", "tool", "activity", "reasoning"];

export function hasKnownRole({ role }: { role: string }): boolean {
  return ROLES.includes(role);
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
  /** The thread's first prompt, without its triggers. */
  firstPrompt?: string;
  /** The folded words of the prompt that picked the scenario. */
  matchedWords?: string;
  /** Maps the id of each earlier user message to the scenario that answered it, as far as the thread knows. */
  answeredBy?(): ReadonlyMap<string, string>;
  /** The ids that the body lacked, and that were made up. */
  madeUp?: string[];
  /** What the mock noticed while it chose who answers. */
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
  /** As Express writes them. The first is the one that is shown to users. */
  paths: [string, ...string[]];
  /** Where a turn's earlier messages are: nowhere as it begins a thread, in the mock's thread, or in the request. */
  history: "none" | "thread" | "request";
  /** The body's field that holds the prompt, on a route that takes no `messages`. */
  promptField?: string;
  /** Text goes as TEXT_MESSAGE_CHUNK, not as START, CONTENT and END. */
  chunked: boolean;
  /** A tool's arguments go as one delta. */
  wholeArguments: boolean;
  /** Steps shown before a scenario that has none of its own. */
  warmUp: string[];
  /** The scenario for a prompt that picks none. */
  fallback: string;
  /** Throws an HttpError for a body that is not this route's. */
  read(body: unknown, params: Record<string, string>, newId: NewId): Omit<Turn, "request">;
  /** The value of the `header` event that follows RUN_STARTED, on a route that has one. `own` is the scenario's part. */
  header?(turn: Turn, own: Record<string, unknown>, newId: NewId): Record<string, unknown>;
  close(turn: Turn, ending: Exclude<Ending, { kind: "error" | "http" }>): RunEvent;
}

/** The request's messages, made fit to send back: each has a known role and an id, and no field is null. */
export function historyOf({ messages }: Turn, newId: NewId): Message[] {
  return messages.filter(hasKnownRole).map((message) => {
    const present = Object.entries(message).filter(([, value]) => value !== null);
    return { ...Object.fromEntries(present), id: message.id || newId("msg") } as Message;
  });
}

/** The tools that the UI declares. */
export function declaredTools({ body: { tools } }: Pick<Turn, "body">): { name: string; parameters?: unknown }[] {
  const all = Array.isArray(tools) ? tools.filter(isRecord) : [];
  return all.flatMap(({ name, parameters }) => (typeof name === "string" ? [{ name, parameters }] : []));
}

/** The tool that CopilotKit forces when it wants suggestions. */
export const SUGGESTION_TOOL = "copilotkitSuggest";

/** The tool that a request forces, in OpenAI's form or in Anthropic's and the AI SDK's. */
export function forcedTool({ body: { forwardedProps } }: Pick<Turn, "body">): string | undefined {
  const choice = isRecord(forwardedProps) ? forwardedProps.toolChoice : undefined;
  if (!isRecord(choice)) return undefined;
  const name = isRecord(choice.function) ? choice.function.name : (choice.toolName ?? choice.name);
  return typeof name === "string" && name !== "" ? name : undefined;
}
