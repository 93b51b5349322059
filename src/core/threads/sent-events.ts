import { createChunkExpander } from "../protocol/chunks.js";
import { isTerminal, type RunEvent } from "../protocol/events.js";
import { createOrderCheck } from "../protocol/order.js";
import { severityOf } from "../protocol/rules.js";
import { THREAD_LIMITS } from "./thread.js";

/** The fields by which two events are known as pieces of one text. */
interface Piece {
  type: string;
  delta?: unknown;
  messageId?: unknown;
  toolCallId?: unknown;
}

function isText(piece: Piece | undefined): piece is Piece & { delta: string } {
  return typeof piece?.delta === "string";
}

function isSameItem(a: Piece, b: Piece): boolean {
  return a.type === b.type && a.messageId === b.messageId && a.toolCallId === b.toolCallId;
}

/** The events that a run has sent so far, with each item's deltas joined. */
export class SentEvents {
  readonly events: RunEvent[] = [];
  /** They get every event as it is added, even past the limit. */
  readonly listeners = new Set<(events: RunEvent[], timestamp: number | undefined) => void>();
  /** Set when the run has passed the limit, so that `events` has only its start. */
  isCut = false;
  hasEnded = false;
  #size = 0;

  add(events: RunEvent[], timestamp?: number): void {
    for (const event of events) {
      this.hasEnded ||= isTerminal(event);
      if (!this.isCut) this.#keep(event, timestamp);
    }
    for (const listener of this.listeners) listener(events, timestamp);
  }

  #keep(event: RunEvent, timestamp: number | undefined): void {
    const [last, next]: [Piece | undefined, Piece] = [this.events.at(-1), event];
    if (isText(last) && isText(next) && isSameItem(last, next)) {
      if (this.#hasRoomFor(next.delta)) last.delta += next.delta;
      return;
    }
    // The input repeats the whole request, with its tools and whatever credentials it has.
    const kept = { ...event, timestamp: event.timestamp ?? timestamp, ...("input" in event && { input: undefined }) };
    if (this.#hasRoomFor(JSON.stringify(kept))) this.events.push(kept);
  }

  #hasRoomFor(text: string): boolean {
    this.#size += text.length;
    this.isCut = this.#size > THREAD_LIMITS.run;
    return !this.isCut;
  }

  /**
   * The run as a client can read it again: it begins with `started`, and has no chunks. It stops before an event that a
   * client would reject, because the client would then lose the rest of the thread too.
   */
  legal(started: RunEvent): RunEvent[] {
    const expand = createChunkExpander();
    const first = this.events.find(({ type }) => type === "RUN_STARTED");
    const rest = this.events.filter(({ type }) => type !== "RUN_STARTED");
    let isLegal = true;
    const check = createOrderCheck((rule) => {
      isLegal &&= severityOf(rule) !== "error";
    });
    const legal: RunEvent[] = [Object.assign({}, first, started)];
    // The input is the client's own, so it is not judged here.
    check({ type: "RUN_STARTED", threadId: "", runId: "" });
    try {
      for (const event of rest.flatMap(expand)) {
        check(event);
        if (!isLegal || isTerminal(legal.at(-1))) break;
        legal.push(event);
      }
    } catch {
      // A recording or a real backend may send an event whose fields have the wrong types. The run is kept up to there.
    }
    return legal;
  }
}
