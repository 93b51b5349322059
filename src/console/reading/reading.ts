import { isRecord } from "../../core/data/json.js";
import { createWireCheck } from "../../core/protocol/check.js";
import { type EventOf, isTerminal, NOT_JSON, ownerOf, type RunEvent } from "../../core/protocol/events.js";
import { Conversation } from "../../core/routes/conversation.js";
import { freshIds } from "../../core/text/ids.js";

/** One frame's data, legal or not. */
export interface Row {
  number: number;
  type: string;
  data: Record<string, unknown>;
  /** The protocol rules that it breaks. */
  problems: string[];
}

/** Something that the chat shows. Messages and calls keep changing, so they are looked up by id. */
export type Part = { owner?: string } & (
  | { kind: "message" | "call"; id: string }
  | { kind: "step"; name: string; done: boolean }
  | { kind: "event"; event: EventOf<"CUSTOM" | "SUBAGENT_STARTED" | "SUBAGENT_ERROR" | "RUN_ERROR"> }
);

/** One run as a client reads it. Illegal streams are the point, so it notes each mistake and goes on. */
export class Reading {
  readonly rows: Row[] = [];
  readonly parts: Part[] = [];
  readonly conversation = new Conversation("agent", freshIds);
  terminal: EventOf<"RUN_FINISHED" | "RUN_ERROR"> | undefined;
  runId: string | undefined;
  hasState = false;
  readonly #placed = new Set<string>();
  readonly #report = (_rule: string, message: string): void => void this.rows.at(-1)?.problems.push(message);
  readonly #check = createWireCheck(this.#report);

  constructor(body: Record<string, unknown> | null) {
    const { messages, state, runId } = body ?? {};
    if (typeof runId === "string") this.runId = runId;
    this.conversation.see({ type: "STATE_SNAPSHOT", snapshot: state ?? {} });
    // A snapshot repeats the history, which is not this run's to show.
    for (const message of Array.isArray(messages) ? messages.filter(isRecord) : []) {
      this.#placed.add(`message ${message.id}`);
      for (const call of [message.toolCalls].flat().filter(isRecord)) this.#placed.add(`call ${call.id}`);
    }
  }

  /** Returns the event, if a client could use it. */
  add(sent: unknown): RunEvent | undefined {
    const data = isRecord(sent) ? sent : { type: NOT_JSON, data: sent };
    const row: Row = { number: this.rows.length + 1, type: String(data.type), data, problems: [] };
    this.rows.push(row);
    if (row.type === NOT_JSON) return void row.problems.push("This frame's data is not a JSON object.");
    const event = this.#check.frame({ text: "", value: data });
    if (!event) return undefined;
    this.conversation.see(event);
    const before = this.parts.length;
    this.#note(event);
    for (const part of this.parts.slice(before)) part.owner = ownerOf(event);
    return event;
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
      case "MESSAGES_SNAPSHOT":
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
      case "SUBAGENT_STARTED":
      case "CUSTOM":
      case "SUBAGENT_ERROR":
      case "RUN_ERROR":
        this.parts.push({ kind: "event", event });
    }
  }
}
