import { parseExact, withDigits } from "../data/exact-json.js";
import { isRecord } from "../data/json.js";
import { type Frame, hasType, type RunEvent } from "../protocol/events.js";
import type { Responder } from "../responders/responder.js";
import { historyOf, type Turn } from "../routes/turn.js";
import type { Scenario } from "../scenarios/scenario.js";
import { stampedExactly } from "../stream/frames.js";
import { brokenFrame, type TimedEvent, timed } from "../stream/timing.js";
import type { NewId } from "../text/ids.js";
import { createRenamer } from "./ids.js";
import { findIds, type RecordedIds } from "./recorded-ids.js";
import { partFor, type Recording } from "./recording.js";
import { canJoin, joinThread, messageHolders, questionFinder } from "./snapshots.js";

/** The part of a scenario that plays a recording. */
export interface Replay extends Pick<Scenario, "resumeIds" | "respond" | "faults"> {
  recording: Recording;
  /** They are found on first use, so that loading stays quick. */
  ids(): RecordedIds;
}

export function isReplay<T extends Responder>(responder: T): responder is T & Replay {
  return "recording" in responder;
}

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

/** The milliseconds before each frame. */
function gapsOf(frames: Frame[], wait: number | undefined): number[] {
  const isTimed = frames.filter(({ value }) => timeOf(value) !== undefined).length > 1;
  let clock: number | undefined;
  return frames.map(({ value }, index) => {
    const time = timeOf(value) ?? clock;
    const passed = index === 0 ? Number(wait) : isTimed ? Number(time) - Number(clock) : USUAL_GAP;
    clock = time;
    return passed > 0 && passed < LONGEST_GAP ? passed : 0;
  });
}

/** The frames' events, under this request's ids and in its thread. A frame that is no event gives undefined. */
function eventsFor(recording: Recording, ids: RecordedIds, frames: Frame[], turn: Turn, newId: NewId): unknown[] {
  const recorded = frames.map(({ text, value }) => (hasType(value) ? parseExact(text) : undefined));
  const { fix, rename } = createRenamer(recording, ids, turn, newId);
  const lists = recorded.flatMap(messageHolders).map(({ messages }) => messages);
  if (lists.length === 0) return rename(recorded);

  const history = historyOf(turn, newId);
  const questions = lists
    .map(questionFinder(recording))
    .map((at) => (canJoin(recording, at, history) ? at : undefined));
  const ownId = history.findLast(({ role }) => role === "user")?.id;
  for (const [index, at] of questions.entries()) {
    const question = lists[index]?.[at ?? -1];
    if (ownId && isRecord(question)) fix(String(question.id), ownId);
  }
  const events = rename(recorded);
  for (const [index, holder] of events.flatMap(messageHolders).entries()) {
    const at = questions[index];
    if (at !== undefined) holder.messages = joinThread(holder.messages, at, history);
  }
  return events;
}

function timedEvent(exact: unknown, { text }: Frame, gap: number): TimedEvent {
  if (!hasType(exact)) return brokenFrame(text, gap);
  if (Number.isSafeInteger(exact.timestamp)) exact.timestamp = undefined;
  // An illegal event is sent unchanged, because reproducing it may be why it was recorded.
  if (!/\d{16}/.test(text)) return timed(exact as RunEvent, gap);
  const event: RunEvent = JSON.parse(withDigits(JSON.stringify(exact)));
  return { ...timed(event, gap), data: { event, json: (timestamp) => stampedExactly(exact, timestamp) } };
}

export function replaying(recording: Recording): Replay {
  let found: RecordedIds | undefined;
  const ids = (): RecordedIds => (found ??= findIds(recording));
  return {
    recording,
    ids,
    faults: recording.faults[0],
    resumeIds: recording.resumeIds.slice(0, -1),
    async *respond(turn, { newId }) {
      const part = partFor(recording, turn);
      const frames = recording.parts[part]?.frames ?? [];
      const events = eventsFor(recording, ids(), frames, turn, newId);
      const gaps = gapsOf(frames, recording.header?.waits[part]);
      yield frames.map((frame, index) => ({
        ...timedEvent(events[index], frame, gaps[index] ?? 0),
        fields: frame.fields,
      }));
    },
  };
}
