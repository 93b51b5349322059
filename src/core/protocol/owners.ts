import type { Message } from "@ag-ui/core";
import { ownerOf, type RunEvent } from "./events.js";
import { itemOf } from "./items.js";
import type { Report } from "./rules.js";

/** Checks, within one run, that a subagent's events touch only its own messages and tool calls. */
export function createOwnerCheck(report: Report): (event: RunEvent) => void {
  const owners = new Map<string, string | undefined>();

  function expectOwn(event: RunEvent, key: string, owner = ownerOf(event), isSaid = owner !== undefined): void {
    if (!isSaid || !owners.has(key) || owners.get(key) === owner) return;
    const [sender, rightful] = [owner, owners.get(key)].map((id) =>
      id === undefined ? "the main agent" : `subagent "${id}"`,
    );
    report("owner", `${event.type} is from ${sender}, but the ${key} belongs to ${rightful}. Use a new id.`);
  }

  function adopt(messages: Message[]): void {
    for (const message of messages) {
      const kind = message.role === "reasoning" || message.role === "activity" ? message.role : "message";
      owners.set(`${kind} ${message.id}`, message.subagentRunId);
      if (message.role !== "assistant") continue;
      for (const call of message.toolCalls ?? []) owners.set(`tool call ${call.id}`, message.subagentRunId);
    }
  }

  return (event) => {
    switch (event.type) {
      case "RUN_STARTED":
        return adopt(event.input?.messages ?? []);
      case "MESSAGES_SNAPSHOT":
        return adopt(event.messages);
      case "TOOL_CALL_RESULT":
        return void owners.set(`message ${event.messageId}`, ownerOf(event));
      case "ACTIVITY_SNAPSHOT": {
        const key = `activity ${event.messageId}`;
        if (event.replace !== false || !owners.has(key)) owners.set(key, ownerOf(event));
        return;
      }
      case "ACTIVITY_DELTA":
        return expectOwn(event, `activity ${event.messageId}`);
      case "REASONING_ENCRYPTED_VALUE": {
        const kind = owners.has(`message ${event.entityId}`) ? "message" : "reasoning";
        return expectOwn(event, `${event.subtype === "tool-call" ? "tool call" : kind} ${event.entityId}`);
      }
    }
    const item = itemOf(event);
    if (!item || item.kind.label === "step" || item.kind.label === "subagent") return;
    const key = item.kind.label.startsWith("reasoning") ? `reasoning ${item.id}` : item.key;
    let { owner } = item;
    if (event.type === "TOOL_CALL_START" && event.parentMessageId !== undefined) {
      const parent = `message ${event.parentMessageId}`;
      expectOwn(event, parent);
      owner ??= owners.get(parent);
      if (item.owner === undefined) expectOwn(event, key, owner, owners.has(parent));
    }
    expectOwn(event, key);
    if (!owners.has(key)) owners.set(key, owner);
  };
}
