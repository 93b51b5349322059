import { isRecord, MAX_BYTES } from "../../core/data/json.js";
import { hasType, NOT_JSON } from "../../core/protocol/events.js";
import type { LiveFrame } from "../../node/read-sse.js";

/** One reply of the real backend, as it will be saved. */
export class RecordedRun {
  readonly events: unknown[] = [];
  /** The tool calls and interrupts that a later request may answer. */
  readonly ids = new Set<string>();
  /** Milliseconds from the request to the first event. */
  wait = 0;
  /** Whether its last run has its terminal event. */
  isEnded = false;
  size = 0;

  addFrame({ text, value, at }: LiveFrame, sinceRequest: number): void {
    if (this.size === 0) this.wait = Math.round(sinceRequest);
    this.size += text.length + 1;
    if (this.size > MAX_BYTES) return;
    if (!hasType(value)) {
      this.events.push({ type: NOT_JSON, data: text });
      return;
    }
    const { type, timestamp = 0, toolCallId, outcome } = value;
    // Events get their time of arrival, which is the pace that the UI saw. An illegal timestamp is kept as it is.
    const arrived = Math.round(performance.timeOrigin + at);
    this.events.push(Number.isSafeInteger(timestamp) ? { ...value, timestamp: arrived } : value);
    if (/^RUN_(STARTED|FINISHED|ERROR)$/.test(type)) this.isEnded = type !== "RUN_STARTED";
    if (typeof toolCallId === "string") this.ids.add(toolCallId);
    for (const interrupt of isRecord(outcome) && Array.isArray(outcome.interrupts) ? outcome.interrupts : []) {
      if (isRecord(interrupt)) this.ids.add(String(interrupt.id));
    }
  }
}
