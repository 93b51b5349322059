import { hasType, type RawEvent } from "./events.js";

/** A part of a text, and what takes its place. Edits are listed in order, and do not overlap. */
export interface Edit {
  from: number;
  to: number;
  text: string;
}

export function edited(text: string, edits: Edit[]): string {
  let result = "";
  let rest = 0;
  for (const edit of edits) {
    result += text.slice(rest, edit.from) + edit.text;
    rest = edit.to;
  }
  return result + text.slice(rest);
}

export function hasDelta(value: unknown): value is RawEvent & { delta: string } {
  return hasType(value) && typeof value.delta === "string";
}

/** The deltas of each message and each tool call, with their places among the events. */
function deltasByItem(events: readonly unknown[]): Iterable<{ index: number; delta: string }[]> {
  const items = new Map<string, { index: number; delta: string }[]>();
  const latestIds = new Map<string, unknown>();
  for (const [index, event] of events.entries()) {
    if (!hasDelta(event)) continue;
    // A chunk with no id continues the one before it.
    const id = event.toolCallId ?? event.messageId ?? latestIds.get(event.type);
    latestIds.set(event.type, id);
    const key = JSON.stringify([event.type, id]);
    if (!items.has(key)) items.set(key, []);
    items.get(key)?.push({ index, delta: event.delta });
  }
  return items.values();
}

/** The whole text of each message and tool call. */
export function wholeDeltas(events: readonly unknown[]): string[] {
  return [...deltasByItem(events)].map((pieces) => pieces.map(({ delta }) => delta).join(""));
}

/** Edits the whole text of each message and tool call, because what is sought may be spread over several deltas. */
export function editDeltas(events: readonly unknown[], editsIn: (text: string) => Edit[]): unknown[] {
  const result = [...events];
  for (const pieces of deltasByItem(events)) {
    const whole = pieces.map(({ delta }) => delta).join("");
    const edits = editsIn(whole).reverse();
    let [end, rest] = [0, 0];
    for (const { index, delta } of edits.length > 0 ? pieces : []) {
      end += delta.length;
      let text = "";
      for (let edit = edits.at(-1); edit && edit.from < end; edit = edits.at(-1)) {
        text += whole.slice(rest, edit.from) + edit.text;
        rest = edit.to;
        edits.pop();
      }
      result[index] = Object.assign({}, events[index], { delta: text + whole.slice(rest, end) });
      rest = Math.max(rest, end);
    }
  }
  return result;
}
