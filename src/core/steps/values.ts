import type { Message } from "@ag-ui/core";
import { isYes } from "../conversation/approval.js";
import { lookUp } from "../data/templates.js";
import type { MockRequest } from "../routes/http.js";
import { declaredTools, type Turn } from "../routes/turn.js";
import { type Attachment, attachmentsOf } from "./attachments.js";

/** What conditions, `{{placeholders}}` and scenarios in code can read. */
export interface Values {
  /** The question, without its triggers. */
  prompt: string;
  threadId: string;
  runId: string;
  params: Record<string, string>;
  state: unknown;
  body: Record<string, unknown>;
  /** The latest tool result, interrupt payload, answer or A2UI action. */
  reply: unknown;
  status: string | undefined;
  /** The keyword's slots, or the pattern's groups. */
  match: Record<string, string>;
  /** The answers to the `ask` steps so far. */
  answers: Record<string, string>;
  /** With lower-case names. */
  headers: Record<string, string>;
  query: Record<string, string>;
  agent: string;
  path: string;
  /** The names of the tools that the UI declares. */
  tools: string[];
  /** Whether the latest `approval` was given. */
  approved: boolean;
  /** Whether the reply that this request brings is a yes. */
  saidYes: boolean;
  /** Which user message of the thread this is, from 1. */
  turn: number;
  /** The thread's first prompt. It is empty if the mock does not know it. */
  firstPrompt: string;
  /** `error` is set when the tool message that the request brings says that its tool failed. */
  tool: { error?: string };
  /** The parts of the last user message that are not text. */
  attachments: Attachment[];
}

/** What a function in a scenario is given. */
export interface ScenarioValues extends Values {
  messages: Message[];
}

/** A placeholder may name these alone. The others need a dot, so that `{{ path }}` in a code sample stays text. */
export const BARE_NAMES = ["prompt", "threadId", "runId", "params", "state", "body", "reply", "status"];
export const VALUE_NAMES = [
  ...BARE_NAMES,
  "match",
  "answers",
  "headers",
  "query",
  "agent",
  "path",
  "tools",
  "approved",
  "saidYes",
  "turn",
  "firstPrompt",
  "tool",
  "attachments",
];

/** A value whose name is a common word is printed after this prefix, as in `{{request.turn}}`. */
export const REQUEST_PREFIX = /^request\.(?=(agent|path|tools|turn|firstPrompt|tool|attachments)(\.|$))/;

export function requestValues({ headers, query, path }: MockRequest): Pick<Values, "headers" | "query" | "path"> {
  const texts: Record<string, string> = {};
  for (const name in headers) texts[name] = String(headers[name]);
  return { headers: texts, query: Object.fromEntries(query), path };
}

export function valuesOf(turn: Turn): Values {
  const { prompt, threadId, runId, params, state, body, continuation, earlier } = turn;
  return {
    ...{ prompt, threadId, runId, params, state, body },
    ...requestValues(turn.request),
    reply: continuation?.reply,
    status: continuation?.status,
    match: turn.match ?? {},
    answers: earlier?.answers ?? {},
    approved: earlier?.approved ?? false,
    saidYes: continuation !== undefined && isYes(continuation),
    turn: turn.number,
    firstPrompt: turn.firstPrompt ?? "",
    tool: { error: continuation?.error },
    attachments: attachmentsOf(turn.messages),
    agent: params.agentId ?? "default",
    tools: declaredTools(turn).map(({ name }) => name),
  };
}

/** The value of a dotted name. Header names and query keys may hold dots, and `request.path` is `path`. */
export function readValue(name: string, values: object): unknown {
  const [, root, key = ""] = /^(headers|query)\.(.+)/s.exec(name) ?? [];
  if (root === undefined) return lookUp(name.replace(REQUEST_PREFIX, ""), values);
  const holder: object = Object(lookUp(root, values));
  return Object.getOwnPropertyDescriptor(holder, root === "headers" ? key.toLowerCase() : key)?.value;
}
