import { MAX_BYTES } from "../../core/data/json.js";
import { hasType } from "../../core/protocol/events.js";
import { eventIn } from "../../core/recordings/format.js";
import type { LiveFrame } from "../../node/read-sse.js";

/** One reply of the real backend, as it will be saved. */
export class RecordedRun {
  readonly events: unknown[] = [];
  /** Milliseconds from the request to the first event. */
  wait = 0;
  /** Whether its last run has its terminal event. */
  isEnded = false;
  size = 0;

  addFrame({ text, value, at }: LiveFrame, sinceRequest: number): void {
    if (this.size === 0) this.wait = Math.round(sinceRequest);
    this.size += text.length + 1;
    if (this.size > MAX_BYTES) return;
    const event = eventIn(text, true);
    const { type, timestamp = 0 } = hasType(value) ? value : { type: "", timestamp: null };
    // Events get their time of arrival, which is the pace that the UI saw. An illegal timestamp is kept as it is.
    const arrived = Math.round(performance.timeOrigin + at);
    this.events.push(Number.isSafeInteger(timestamp) ? Object.assign({}, event, { timestamp: arrived }) : event);
    if (/^RUN_(STARTED|FINISHED|ERROR)$/.test(type)) this.isEnded = type !== "RUN_STARTED";
  }
}
