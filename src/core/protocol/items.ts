import { ownerOf, type RunEvent } from "./events.js";

/** A thing that one event opens and another must close. */
export interface ItemKind {
  label: string;
  idField: "messageId" | "toolCallId" | "stepName" | "subagentRunId";
  start: RunEvent["type"];
  content?: RunEvent["type"];
  end: RunEvent["type"];
}

const KINDS: ItemKind[] = [
  {
    label: "message",
    idField: "messageId",
    start: "TEXT_MESSAGE_START",
    content: "TEXT_MESSAGE_CONTENT",
    end: "TEXT_MESSAGE_END",
  },
  {
    label: "tool call",
    idField: "toolCallId",
    start: "TOOL_CALL_START",
    content: "TOOL_CALL_ARGS",
    end: "TOOL_CALL_END",
  },
  {
    label: "reasoning message",
    idField: "messageId",
    start: "REASONING_MESSAGE_START",
    content: "REASONING_MESSAGE_CONTENT",
    end: "REASONING_MESSAGE_END",
  },
  { label: "reasoning span", idField: "messageId", start: "REASONING_START", end: "REASONING_END" },
  { label: "step", idField: "stepName", start: "STEP_STARTED", end: "STEP_FINISHED" },
  { label: "subagent", idField: "subagentRunId", start: "SUBAGENT_STARTED", end: "SUBAGENT_FINISHED" },
];

const KIND_BY_TYPE = new Map(
  KINDS.flatMap((kind) => [kind.start, kind.content, kind.end].map((type) => [type, kind] as const)),
);

export interface Item {
  kind: ItemKind;
  id: string;
  owner: string | undefined;
  /** The same for all events of one item. */
  key: string;
  phase: "start" | "content" | "end";
}

/** The item that an event opens, continues or closes. Chunks must be expanded first. */
export function itemOf(event: RunEvent): Item | undefined {
  const kind = KIND_BY_TYPE.get(event.type === "SUBAGENT_ERROR" ? "SUBAGENT_FINISHED" : event.type);
  if (!kind) return undefined;
  const fields: Record<string, unknown> = event;
  const id = String(fields[kind.idField]);
  const owner = ownerOf(event);
  // Two agents may each have a step of one name open.
  const key = kind.label === "step" ? JSON.stringify([owner, id]) : `${kind.label} ${id}`;
  const phase = event.type === kind.start ? "start" : event.type === kind.content ? "content" : "end";
  return { kind, id, owner, key, phase };
}
