import type { RunEvent } from "../protocol/events.js";

type Fields = Record<string, unknown>;

function differOnlyInDelta(a: Fields, b: Fields): boolean {
  for (const key in a) if (a[key] !== b[key] && key !== "delta") return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

/**
 * Makes a function that gives an event's JSON, with `timestamp` unless it has its own. Most events are deltas that repeat
 * the one before, and writing each out in full would be a third of a run's cost.
 */
export function createEncoder(): (event: RunEvent, timestamp: number) => string {
  let model: Fields = {};
  let head = "";
  let time = 0;
  let tail = "";
  return (event: Fields, timestamp) => {
    if (event.timestamp !== undefined) return JSON.stringify(event);
    if (timestamp !== time) {
      time = timestamp;
      tail = `,"timestamp":${timestamp}}`;
    }
    const { delta } = event;
    if (typeof delta !== "string") return JSON.stringify(event).slice(0, -1) + tail;
    if (!differOnlyInDelta(event, model)) {
      model = event;
      head = `${JSON.stringify({ ...event, delta: undefined }).slice(0, -1)},"delta":`;
    }
    return head + JSON.stringify(delta) + tail;
  };
}
