import { isRecord } from "../data/json.js";
import { type Frame, hasType, type RawEvent, type RunEvent } from "../protocol/events.js";
import { historyOf, type Turn } from "../routes/turn.js";
import type { Scenario } from "../scenarios/scenario.js";
import { type TimedEvent, timed } from "../stream/timing.js";
import { fingerprint, type NewId } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import { findIds, renamer } from "./ids.js";
import type { Part } from "./parts.js";

/** For a recording with no timestamps. */
const USUAL_GAP = 25;
/** A longer gap is two clocks that disagree. */
const LONGEST_GAP = 600_000;

/** In milliseconds, although backends also count in seconds and in smaller units. */
function timeOf(value: unknown): number | undefined {
  let time = isRecord(value) ? value.timestamp : undefined;
  if (typeof time !== "number" || !Number.isFinite(time)) return undefined;
  while (time > 1e14) time /= 1000;
  return time > 1e9 && time < 1e10 ? time * 1000 : time;
}

/**
 * A client keeps the messages that a snapshot shares with it, and puts the others after them. So the snapshot gets
 * this thread's history and the id of its question, or the answer would end up above the question.
 */
function joinThread(messages: unknown[], turn: Turn, newId: NewId, isOurs: boolean): unknown[] {
  const roleOf = (message: unknown): unknown => isRecord(message) && message.role;
  const isQuestion = (message: unknown): boolean => roleOf(message) === "user";
  const history = historyOf(turn, newId);
  const [theirs, ours] = [messages.findLastIndex(isQuestion), history.findLastIndex(isQuestion)];
  // In a new thread, a capture's earlier messages are kept as they are, because they may be the bug that it shows.
  if (theirs < 0 || ours < 0 || (!isOurs && ours === 0 && theirs > 0)) return messages;
  const question = Object.assign({}, messages[theirs], { id: history[ours]?.id });
  const isSystem = (message: unknown): boolean => roleOf(message) === "system";
  const system = history.some(isSystem) ? [] : messages.slice(0, theirs).filter(isSystem);
  return [...system, ...history.slice(0, ours), question, ...messages.slice(theirs + 1)];
}

export function timedFrame({ text, value }: Pick<Frame, "text" | "value">, gap: number): TimedEvent {
  // An illegal event is sent unchanged, because reproducing it may be why it was recorded.
  if (hasType(value)) return timed(value as RunEvent, gap);
  return { ...timed({ type: "RAW", event: {} }, gap), data: text.replaceAll("\n", "\ndata: ") };
}

/** The part of a scenario that plays a recording. `waits` is there for one that we wrote. */
export function replaying(name: string, parts: Part[], waits?: unknown[]): Pick<Scenario, "resumeIds" | "respond"> {
  const resumeIdOf = (part: number): string => fingerprint(`${fold(name)} ${part}`);
  const ids = findIds(parts);
  return {
    resumeIds: parts.slice(1).map((_, part) => resumeIdOf(part)),
    async *respond(turn, { newId }) {
      const current =
        parts.findIndex((_, part) => turn.continuation?.ids.some((id) => id.endsWith(resumeIdOf(part)))) + 1;
      const frames = parts[current]?.frames ?? [];
      const rename = renamer(turn, newId, ids, parts, current, resumeIdOf);
      const isTimed = frames.filter(({ value }) => timeOf(value) !== undefined).length > 1;
      let clock: number | undefined;

      yield frames.map(({ text, value }, index): TimedEvent => {
        const time = timeOf(value) ?? clock;
        const passed = index === 0 ? Number(waits?.[current]) : isTimed ? Number(time) - Number(clock) : USUAL_GAP;
        const gap = passed > 0 && passed < LONGEST_GAP ? passed : 0;
        clock = time;
        if (!hasType(value)) return timedFrame({ text, value }, gap);

        const event: RawEvent = JSON.parse(text, rename);
        if (Number.isSafeInteger(event.timestamp)) event.timestamp = undefined;
        for (const holder of [event, event.input].filter(isRecord)) {
          if (typeof holder.threadId === "string") holder.threadId = turn.threadId;
          if (typeof holder.runId === "string") holder.runId = turn.runId;
          if (Array.isArray(holder.messages))
            holder.messages = joinThread(holder.messages, turn, newId, waits !== undefined);
        }
        return timedFrame({ text, value: event }, gap);
      });
    },
  };
}
