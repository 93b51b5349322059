import { isRecord } from "../data/json.js";
import { type Frame, hasType } from "../protocol/events.js";

/** The frames that answer one request of a turn. */
export interface Part {
  frames: Frame[];
  /** The ids of the tool calls and interrupts that the next request answers. */
  awaits: Set<unknown>;
}

function addTo({ frames, awaits }: Part, frame: Frame): void {
  const { type, toolCallId, outcome }: Record<string, unknown> = hasType(frame.value) ? frame.value : {};
  frames.push(frame);
  if (type === "TOOL_CALL_RESULT") awaits.delete(toolCallId);
  else if (toolCallId) awaits.add(toolCallId);
  if (!isRecord(outcome)) return;
  for (const awaited of [outcome.interrupts ?? outcome.pendingToolCallIds ?? []].flat()) {
    awaits.add(isRecord(awaited) ? awaited.id : awaited);
  }
}

/**
 * Splits after each of `counts`, if there are any, or else where a run ends waiting for the frontend. Runs that wait
 * for nothing came in one stream, and stay in one.
 */
export function splitParts(frames: Frame[], counts: number[] = []): Part[] {
  let part: Part = { frames: [], awaits: new Set() };
  const parts = [part];
  const startPart = (): void => {
    part = { frames: [], awaits: new Set() };
    parts.push(part);
  };
  let isFinished = false;
  for (const frame of frames) {
    const type = hasType(frame.value) && frame.value.type;
    if (counts.length === 0 && type === "RUN_STARTED" && isFinished && part.awaits.size > 0) startPart();
    while (parts.length < counts.length && part.frames.length === counts[parts.length - 1]) startPart();
    addTo(part, frame);
    if (type === "RUN_STARTED" || type === "RUN_FINISHED") isFinished = type === "RUN_FINISHED";
  }
  while (parts.length < counts.length) startPart();
  return parts;
}

/** The ids of the tool calls and interrupts that the reply to one request leaves waiting. */
export function awaitedIds(events: readonly unknown[]): string[] {
  const part: Part = { frames: [], awaits: new Set() };
  for (const value of events) addTo(part, { value, text: "", line: 0 });
  return [...part.awaits].filter((id) => typeof id === "string");
}
