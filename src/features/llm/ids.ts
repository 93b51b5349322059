import type { NewId } from "../../core/text/ids.js";

/** A call gets a fresh id with the model's id inside it, because some models repeat ids and others need theirs back. */
export function callId(newId: NewId, fromModel: string): string {
  return `${newId("llm")}_${fromModel}`;
}

/** Undefined for a call that no model made. */
export function modelsId(toolCallId: string): string | undefined {
  return /^llm_[^_]+_(.+)$/s.exec(toolCallId)?.[1];
}

/** Begins the id of reasoning that came as `reasoning_content`. Endpoints that use that field want it back. */
export const KEPT_REASONING = "thought";

/** Begins the id of each message of a completion but the first. The model must get them back as one. */
export const SAME_REPLY = "more";
