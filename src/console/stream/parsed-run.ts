import type { Message, ToolCall } from "@ag-ui/core";
import { answerNameIn } from "../../core/conversation/resume-ids.js";
import { isRecord } from "../../core/data/json.js";
import { createWireCheck } from "../../core/protocol/check.js";
import { type EventOf, isTerminal, NOT_JSON, ownerOf, type RunEvent } from "../../core/protocol/events.js";
import { ChatClient } from "../../core/routes/chat-client.js";
import { freshIds } from "../../core/text/ids.js";
import { show } from "../../core/text/messages.js";

interface Problem {
  message: string;
  /** Whether the 1.0 client goes on in spite of it. */
  isForgiven?: boolean;
}

/** One frame's data, legal or not. */
export interface Row {
  number: number;
  type: string;
  data: Record<string, unknown>;
  /** When it came, in milliseconds since the request. */
  time: number | undefined;
  /** The protocol rules that it breaks. */
  problems: Problem[];
}

/** Something that the chat shows. Messages and calls keep changing, so they are looked up by id. */
export type Part = { owner?: string } & (
  | { kind: "message" | "call" | "result"; id: string }
  | { kind: "step"; name: string; done: boolean }
  | { kind: "event"; event: EventOf<"CUSTOM" | "SUBAGENT_STARTED" | "SUBAGENT_ERROR" | "RUN_ERROR"> }
);

/** An interrupt, or a call of a frontend tool, that a finished run wants answered. */
export interface Pending {
  kind: "interrupt" | "call";
  id: string;
  label: string;
}

export function callsIn(messages: Message[]): ToolCall[] {
  return messages.flatMap((message) => (message.role === "assistant" ? (message.toolCalls ?? []) : []));
}

/** One run as a client reads it. Testers ask for illegal streams, so it notes each mistake and goes on. */
export class ParsedRun {
  readonly rows: Row[] = [];
  readonly parts: Part[] = [];
  /** This holds the run's own messages and the state, without the request's history. */
  readonly conversation = new ChatClient("agent", freshIds);
  /** The names of the tools that earlier runs called, by the id of the call. */
  readonly earlierCalls = new Map<string, string>();
  terminal: EventOf<"RUN_FINISHED" | "RUN_ERROR"> | undefined;
  runId: string | undefined;
  threadId: string | undefined;
  /** What the answer route's `header` event said. */
  header: Record<string, unknown> = {};
  hasState = false;
  hasSnapshot = false;
  /** Whoever feeds in the events sets this, since line ends are gone by then. */
  hasCrlf = false;
  /** The messages and calls that have a part already, or that belong to the history. */
  readonly #placed = new Set<string>();
  readonly #check = createWireCheck(
    (_, message) => this.rows.at(-1)?.problems.push({ message }),
    (_, message) => this.rows.at(-1)?.problems.push({ message, isForgiven: true }),
  );

  constructor(body: Record<string, unknown> | null) {
    const { messages, state, runId } = body ?? {};
    if (typeof runId === "string") this.runId = runId;
    this.conversation.see({ type: "STATE_SNAPSHOT", snapshot: state ?? {} });
    // A snapshot repeats the history, which the chat has shown already.
    for (const message of Array.isArray(messages) ? messages.filter(isRecord) : []) {
      this.#placed.add(`message ${message.id}`);
      for (const call of [message.toolCalls].flat().filter(isRecord)) {
        this.#placed.add(`call ${call.id}`);
        if (isRecord(call.function)) this.earlierCalls.set(String(call.id), String(call.function.name));
      }
    }
  }

  get pending(): Pending[] {
    const { terminal } = this;
    if (terminal?.type !== "RUN_FINISHED" || terminal.outcome?.type === "cancelled") return [];
    if (terminal.outcome?.type === "interrupt") {
      return terminal.outcome.interrupts.map(({ id, message, reason }) => {
        return { kind: "interrupt", id, label: message ?? reason };
      });
    }
    const { messages } = this.conversation;
    const answered = new Set(messages.flatMap((message) => (message.role === "tool" ? message.toolCallId : [])));
    return callsIn(messages)
      .filter(({ id }) => !answered.has(id) && !this.earlierCalls.has(id))
      .map(({ id, function: { name } }) => ({ kind: "call", id, label: `the result of ${name}` }));
  }

  /** Whether it ends with an `ask` step's question, which the next prompt answers. */
  get asksQuestion(): boolean {
    const last = this.conversation.messages.at(-1);
    return this.terminal?.type === "RUN_FINISHED" && last !== undefined && answerNameIn(last.id) !== undefined;
  }

  /** Takes the data of the next frame: parsed JSON, or else its text. */
  add(sent: unknown, time?: number): void {
    const data = isRecord(sent) ? sent : { type: NOT_JSON, data: sent };
    const row: Row = { number: this.rows.length + 1, type: String(data.type), data, time, problems: [] };
    this.rows.push(row);
    if (row.type === NOT_JSON) {
      row.problems.push({ message: `${show(data.data)} is not a JSON object.` });
      return;
    }
    const event = this.#check.frame({ text: "", value: data });
    if (!event) return;
    this.conversation.see(event);
    const before = this.parts.length;
    this.#note(event);
    for (const part of this.parts.slice(before)) part.owner = ownerOf(event);
  }

  #place(kind: "message" | "call", id: string | undefined): void {
    if (id === undefined || this.#placed.has(`${kind} ${id}`)) return;
    this.#placed.add(`${kind} ${id}`);
    this.parts.push({ kind, id });
  }

  #note(event: RunEvent): void {
    if (isTerminal(event)) this.terminal = event;
    switch (event.type) {
      case "RUN_STARTED":
        this.runId = event.runId;
        this.threadId = event.threadId;
        break;
      case "TEXT_MESSAGE_START":
      case "TEXT_MESSAGE_CHUNK":
      case "REASONING_MESSAGE_START":
      case "REASONING_MESSAGE_CHUNK":
      case "ACTIVITY_SNAPSHOT":
        this.#place("message", event.messageId);
        break;
      case "TOOL_CALL_START":
      case "TOOL_CALL_CHUNK":
        this.#place("call", event.toolCallId);
        break;
      case "TOOL_CALL_RESULT":
        if (this.earlierCalls.has(event.toolCallId)) this.parts.push({ kind: "result", id: event.toolCallId });
        break;
      case "MESSAGES_SNAPSHOT":
        this.hasSnapshot = true;
        if (new Set(event.messages.map(({ id }) => id)).size < event.messages.length) {
          this.rows.at(-1)?.problems.push({ message: "Two of the snapshot's messages have one id.", isForgiven: true });
        }
        for (const message of event.messages) {
          this.#place("message", message.id);
          if (message.role === "assistant") for (const { id } of message.toolCalls ?? []) this.#place("call", id);
        }
        break;
      case "STATE_SNAPSHOT":
      case "STATE_DELTA":
        this.hasState = true;
        break;
      case "STEP_STARTED":
        this.parts.push({ kind: "step", name: event.stepName, done: false });
        break;
      case "STEP_FINISHED": {
        const step = this.parts.findLast((part) => part.kind === "step" && part.name === event.stepName && !part.done);
        if (step?.kind === "step") step.done = true;
        break;
      }
      case "CUSTOM":
        if (event.name === "header" && isRecord(event.value)) this.header = event.value;
        this.parts.push({ kind: "event", event });
        break;
      case "SUBAGENT_STARTED":
      case "SUBAGENT_ERROR":
      case "RUN_ERROR":
        this.parts.push({ kind: "event", event });
    }
  }
}
