import { isRecord } from "../data/json.js";
import { type Frame, hasType } from "../protocol/events.js";

/** The frames that answer one request of a turn. */
export interface Part {
  frames: Frame[];
  /** The ids of the tool calls and interrupts that the next request answers. */
  awaits: Set<unknown>;
}

/** Splits where a run ends waiting for the frontend. Runs that wait for nothing came in one stream, and stay in one. */
export function splitParts(frames: Frame[]): Part[] {
  let part: Part = { frames: [], awaits: new Set() };
  const parts = [part];
  let isFinished = false;
  for (const frame of frames) {
    const { type, toolCallId, outcome }: Record<string, unknown> = hasType(frame.value) ? frame.value : {};
    if (type === "RUN_STARTED" && isFinished && part.awaits.size > 0) {
      part = { frames: [], awaits: new Set() };
      parts.push(part);
    }
    part.frames.push(frame);
    if (type === "RUN_STARTED" || type === "RUN_FINISHED") isFinished = type === "RUN_FINISHED";
    if (type === "TOOL_CALL_RESULT") part.awaits.delete(toolCallId);
    else if (toolCallId) part.awaits.add(toolCallId);
    if (!isRecord(outcome)) continue;
    for (const awaited of [outcome.interrupts ?? outcome.pendingToolCallIds ?? []].flat()) {
      part.awaits.add(isRecord(awaited) ? awaited.id : awaited);
    }
  }
  return parts;
}
