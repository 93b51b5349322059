import type { NewId } from "../../core/text/ids.js";

/** Some models use one id again and again, and some need theirs back. So ours is fresh, and carries theirs. */
export function callId(newId: NewId, fromModel: string): string {
  return `${newId("llm")}_${fromModel}`;
}

/** Undefined for a call that no model made. */
export function modelsId(toolCallId: string): string | undefined {
  return /^llm_[^_]+_(.+)$/s.exec(toolCallId)?.[1];
}

/**
 * Begins the id of reasoning that came as `reasoning_content`. Endpoints that use that field want it back with the tool
 * calls that followed, and others refuse it.
 */
export const KEPT_REASONING = "thought";
