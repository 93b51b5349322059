import type { Message, ToolCall } from "@ag-ui/core";
import { createChunkExpander } from "./chunks.js";
import { ownerOf, type RunEvent } from "./events.js";
import { PatchedValue } from "./patches.js";

/** The messages that a client holds after the events so far. */
export class Transcript {
  #messages = new Map<string, Message>();
  readonly #calls = new Map<string, ToolCall>();
  readonly #activities = new WeakMap<Message, PatchedValue>();
  readonly #expand = createChunkExpander();

  constructor(history: Message[] = []) {
    this.#replace(history);
  }

  /** A copy, which later events leave alone. */
  get messages(): Message[] {
    return structuredClone([...this.#messages.values()]);
  }

  addMessage(message: Message): void {
    this.#open(message);
  }

  /** The messages themselves, which a later event may still change. */
  finish(): Message[] {
    return [...this.#messages.values()];
  }

  add(event: RunEvent): void {
    for (const expanded of this.#expand(event)) this.#apply(expanded);
  }

  #replace(messages: Message[]): void {
    // Events replace a message's fields and never change what they hold, so a shallow copy is enough.
    this.#messages = new Map(messages.map((message) => [message.id, { ...message }]));
  }

  #open(message: Message): Message {
    const held = this.#messages.get(message.id) ?? message;
    this.#messages.set(held.id, held);
    return held;
  }

  #apply(event: RunEvent): void {
    const subagentRunId = ownerOf(event);
    const held = "messageId" in event && event.messageId ? this.#messages.get(event.messageId) : undefined;
    switch (event.type) {
      case "TEXT_MESSAGE_START":
      case "REASONING_MESSAGE_START":
        this.#open({ id: event.messageId, role: event.role ?? "assistant", content: "", subagentRunId });
        break;
      case "TEXT_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CONTENT":
        if (held && typeof held.content !== "object") held.content = (held.content ?? "") + event.delta;
        break;
      case "TOOL_CALL_START": {
        const { toolCallId: id, toolCallName: name } = event;
        const call: ToolCall = { id, type: "function", function: { name, arguments: "" } };
        const parent = this.#open({ id: event.parentMessageId ?? id, role: "assistant", subagentRunId });
        if (parent.role === "assistant") parent.toolCalls = [...(parent.toolCalls ?? []), call];
        this.#calls.set(id, call);
        break;
      }
      case "TOOL_CALL_ARGS": {
        const call = this.#calls.get(event.toolCallId);
        if (call) call.function.arguments += event.delta;
        break;
      }
      case "TOOL_CALL_RESULT": {
        const { messageId: id, toolCallId, content } = event;
        this.#open({ id, role: "tool", toolCallId, content, subagentRunId });
        break;
      }
      case "ACTIVITY_SNAPSHOT": {
        const { messageId: id, activityType, content } = event;
        if (held && event.replace === false) break;
        this.#messages.set(id, { id, role: "activity", activityType, content, subagentRunId });
        break;
      }
      case "ACTIVITY_DELTA": {
        if (held?.role !== "activity") break;
        const content = this.#activities.get(held) ?? new PatchedValue(held.content);
        this.#activities.set(held, content);
        content.apply(event.patch);
        Object.assign(held, { content: content.value });
        break;
      }
      case "MESSAGES_SNAPSHOT":
        this.#replace(event.messages);
    }
  }
}
