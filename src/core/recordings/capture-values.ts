import { isRecord } from "../data/json.js";
import { type Frame, frameOf, hasType, isKnownEvent, NOT_JSON } from "../protocol/events.js";
import { show } from "../text/messages.js";

/** Takes a line that seems to hold an event, but is not read as one, and why. */
export type Skip = (line: number, message: string) => void;

const UNREAD =
  'This seems to hold an event, but is not in the form of the events around it, so it is left out. Put it in a "data:" line of its own.';

/** An event's type is in capitals, whether AG-UI has it or not. */
const EVENT_TYPE = /"type"\s*:\s*"[A-Z]/;

/** Says that a text is left out, if it may be or hold an event. */
export function passOver(text: string, line: number, skip: Skip): void {
  if (EVENT_TYPE.test(text) || /(?<![a-z])data:/.test(text)) skip(line, UNREAD);
}

export function looksLikeEvent(value: unknown): boolean {
  return hasType(value) && /^[A-Z]/.test(value.type);
}

function isRequest(value: unknown): boolean {
  return isRecord(value) && !hasType(value) && ("messages" in value || "q" in value);
}

/** A frame that a recording or the journal keeps as `{type, data}` is given back as it was sent. */
export function asSent(frame: Frame): Frame {
  const { value, line } = frame;
  return hasType(value) && value.type === NOT_JSON ? { ...frame, ...frameOf(String(value.data), line) } : frame;
}

/** The lists of events in a value, at any depth. */
function eventListsIn(value: unknown): unknown[][] {
  if (Array.isArray(value) && value.some(isKnownEvent)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(eventListsIn) : [];
}

export interface ValueSorter {
  /** Whether no event has been found yet outside a wrapper. */
  isAtStart(): boolean;
  /** Takes a frame of SSE, which is an event whatever it holds. */
  data(frame: Frame): void;
  /** Takes a value that stands alone in the text, or `inList`. */
  json(frame: Frame, inList: boolean): void;
  end(): void;
}

/** More values than this above the first event are no request. */
const MOST_LEADING = 100;

/** Tells apart the JSON values in a capture: events, wrappers of events, and the request that was pasted above them. */
export function createValueSorter(emit: (frame: Frame) => void, skip: Skip): ValueSorter {
  let found: "nothing" | "wrappers" | "events" = "nothing";
  /** What is no event, on the first line or at the start of a list. It is to blame only if JSON events follow it. */
  const leading: Frame[] = [];

  function dropLeading(): void {
    for (const { text, line } of leading.splice(0)) passOver(text, line, skip);
  }

  function emitLeading(): void {
    for (const frame of leading.splice(0)) emit(frame);
  }

  function unwrap({ value, line }: Frame): boolean {
    const lists = eventListsIn(value);
    if (lists.length === 0) return false;
    dropLeading();
    for (const list of lists) {
      for (const [index, event] of list.entries())
        emit(asSent({ text: JSON.stringify(event), value: event, line, startsStream: index === 0 }));
    }
    // A run in our journal says so if it has lost events.
    if (isRecord(value) && Array.isArray(value.truncated))
      skip(line, `The journal is not whole: ${value.truncated.map(show).join(" ")}`);
    return true;
  }

  return {
    isAtStart: () => found !== "events",
    data(frame) {
      dropLeading();
      found = "events";
      emit(asSent(frame));
    },
    json(kept, inList) {
      const frame = asSent(kept);
      const { text, value, line } = frame;
      const belongs =
        /^\{\s*"aguiMock/.test(text) || (value === undefined ? EVENT_TYPE.test(text) : looksLikeEvent(value));
      if (found !== "events" && !isKnownEvent(value) && unwrap(frame)) found = "wrappers";
      else if (found === "events" || belongs || leading.length === MOST_LEADING) {
        emitLeading();
        found = "events";
        emit(frame);
      } else if (isRequest(value) && !inList) return;
      else if (found === "nothing" && (line === 1 || inList)) leading.push(frame);
      else passOver(text, line, skip);
    },
    end: emitLeading,
  };
}
