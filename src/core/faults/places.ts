import { isRecord } from "../data/json.js";
import { createChunkExpander } from "../protocol/chunks.js";
import { type EventOf, isTerminal, type RunEvent } from "../protocol/events.js";
import { type Item, itemOf } from "../protocol/items.js";
import { type TimedEvent, timed } from "../stream/timing.js";
import { fold } from "../text/keywords.js";
import type { At } from "./fault.js";

export const TEXT = "TEXT_MESSAGE_CONTENT";
export const TOOL_CALL = "TOOL_CALL_START";

const ADDED_GAP = 25;

/** Whether an event is of a type, or is the chunk that stands for it. */
export function matchesType(event: RunEvent, type: string): boolean {
  const family = /^(TEXT_MESSAGE|TOOL_CALL|REASONING_MESSAGE)_(START|CONTENT|ARGS|END|CHUNK)$/.exec(type);
  if (!family || event.type === type) return event.type === type;
  if (family[2] !== "CHUNK") return event.type === `${family[1]}_CHUNK`;
  return event.type === `${family[1]}_CONTENT` || event.type === `${family[1]}_ARGS`;
}

export function isText(event: RunEvent): event is EventOf<"TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK"> {
  return event.type === "TEXT_MESSAGE_CONTENT" || event.type === "TEXT_MESSAGE_CHUNK";
}

export function typeAt(at: At): string | undefined {
  return typeof at === "string" ? at : undefined;
}

/** A trigger has no spaces, so a hyphen or an underscore stands for one. */
export function isSameStep(name: string, typed: string): boolean {
  const [a, b] = [name, typed].map((text) => fold(text.replace(/[-_]/g, " ")));
  return a === b;
}

/** The step that a fault's value names, if it names one. */
export function stepAt(value: unknown): string | undefined {
  return isRecord(value) ? String(value.step) : undefined;
}

/** Whether an event is the one after which a fault applies. */
export function isAt(event: RunEvent, at: string | { step: string }): boolean {
  if (typeof at === "string") return matchesType(event, at);
  return event.type === "STEP_STARTED" && isSameStep(String(event.stepName), at.step);
}

/** How many events come before the terminal one. */
export function beforeEnd(run: TimedEvent[]): number {
  const index = run.findLastIndex(({ event }) => isTerminal(event));
  return index === -1 ? run.length : index;
}

/** How many events open the run: RUN_STARTED, and the answer routes' header. */
export function afterOpening(run: TimedEvent[]): number {
  const index = run.findIndex(
    ({ event }) => event.type !== "RUN_STARTED" && !(event.type === "CUSTOM" && event.name === "header"),
  );
  return index === -1 ? run.length : index;
}

/** How many events are sent before a fault applies. The terminal event never is, or the fault would not show. */
export function countAt(run: TimedEvent[], at: At): number {
  let count = typeof at === "number" ? at : undefined;
  if (at && typeof at !== "number") count = run.findIndex(({ event }) => isAt(event, at)) + 1 || undefined;
  if (count === undefined) {
    const text = run.flatMap(({ event }, index) => (isText(event) ? [index + 1] : []));
    count = text[Math.max(0, Math.floor(text.length / 2) - 1)] ?? Math.max(1, Math.floor(run.length / 2));
  }
  return Math.min(count, beforeEnd(run));
}

export function insert(run: TimedEvent[], index: number, events: RunEvent[]): TimedEvent[] {
  return [...run.slice(0, index), ...events.map((event) => timed(event, ADDED_GAP)), ...run.slice(index)];
}

/** Replaces each event with any number of others, which share its time. */
export function replaceEach(run: TimedEvent[], replace: (event: RunEvent) => RunEvent[]): TimedEvent[] {
  let silence = 0;
  return run.flatMap((item) => {
    silence += item.silence;
    return replace(item.event).map((event, _, all) => {
      const replaced = { ...item, event, gap: item.gap / all.length, silence };
      silence = 0;
      return replaced;
    });
  });
}

/** The events that end whatever is still open, innermost first. */
export function closingEvents(run: TimedEvent[]): RunEvent[] {
  const expand = createChunkExpander();
  const open = new Map<string, Item>();
  for (const { event } of run) {
    for (const expanded of expand(event)) {
      const item = itemOf(expanded);
      // A client ends what chunks began by itself.
      if (item?.phase === "start" && expanded === event) open.set(item.key, item);
      if (item?.phase === "end") open.delete(item.key);
    }
  }
  // Each kind's end event needs only its id.
  return [...open.values()]
    .reverse()
    .map(({ kind, id, owner }) => ({ type: kind.end, subagentRunId: owner, [kind.idField]: id }) as RunEvent);
}
