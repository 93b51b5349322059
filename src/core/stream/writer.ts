import { isTerminal, type RunEvent } from "../protocol/events.js";
import type { HttpReply } from "../routes/http.js";
import type { Clock } from "./clock.js";
import type { Delivery, Sink } from "./delivery.js";
import { frame, frameFrom, halves, STREAM_HEADERS, stamped } from "./frames.js";
import { type Aside, ConnectionLost, type EventStream, ReplyInstead } from "./timing.js";

/** Seeded timestamps count from here: 2025-01-01T00:00:00Z. */
const EPOCH = 1_735_689_600_000;
/** Frames that are due together go out in one write, of at most about this many characters. */
const LARGEST_WRITE = 64 * 1024;
/** Long enough for the halves of a split frame to arrive as separate reads. */
const SPLIT_PAUSE = 5;
const LONGEST_TIMER = 2 ** 30;

export interface Watcher {
  /** `events` are those in the frames, without any that a fault has broken. `timestamp` is the last one's. */
  sent(frames: string, events: RunEvent[], timestamp: number): void;
  paused(isPaused: boolean): void;
}

/** How a reply ended. */
export interface StreamEnd {
  /** The client left before the end. */
  left: boolean;
  /** The last RUN_FINISHED or RUN_ERROR. */
  terminal?: RunEvent;
  /** What was sent in place of a stream. */
  reply?: HttpReply;
  drop?: boolean;
  /** Whether a tool call was sent and its result was not. */
  hasOpenCall?: boolean;
}

/** Sends one reply on time. It lives until the reply has ended or the client has left. */
export class StreamWriter {
  readonly #sink: Sink;
  readonly #delivery: Delivery;
  readonly #watcher: Watcher;
  readonly #clock: Clock;
  /** Events are due at fixed times from here, so that lateness does not add up. */
  #origin: number;
  #terminal: RunEvent | undefined;
  #relayed: Aside["headers"];
  readonly #openCalls = new Set<string>();
  #left = false;
  #scheduled = 0;
  #started = false;
  #pending = "";
  #pendingEvents: RunEvent[] = [];
  #timestamp = 0;
  #paused = false;
  /** A resolver for each `step()` whose event is not yet out. */
  readonly #steps: (() => void)[] = [];
  #cancelTimer: (() => void) | undefined;
  #wake: (() => void) | undefined;

  constructor(sink: Sink, delivery: Delivery, clock: Clock, watcher: Watcher) {
    this.#clock = clock;
    this.#origin = clock.now();
    this.#sink = sink;
    this.#delivery = delivery;
    this.#watcher = watcher;
  }

  async write(events: EventStream): Promise<StreamEnd> {
    let { reply, drop, wait } = this.#delivery;
    try {
      if (wait > 0) await this.#holdUntil(this.#advance(0, wait));
      try {
        if (!reply && !this.#left) await this.#stream(events);
      } catch (error) {
        if (error instanceof ReplyInstead && !this.#started) reply = error.reply;
        else if (error instanceof ConnectionLost) drop = true;
        else if (!this.#left) throw error;
      }
      if (!reply) await this.#finish(drop);
      else if (!this.#left) {
        this.#start(reply);
        this.#sink.end(reply.body);
      }
      return { left: this.#left, terminal: this.#terminal, reply, drop, hasOpenCall: this.#openCalls.size > 0 };
    } finally {
      for (const resolve of this.#steps.splice(0)) resolve();
    }
  }

  /** The client has gone: stop, and keep no timer. */
  leave(): void {
    this.#left = true;
    this.#cancelTimer?.();
    this.#wake?.();
  }

  /** Sends the next event of a paused run. */
  step(): Promise<void> {
    if (!this.#paused || this.#left) return Promise.resolve();
    return new Promise((resolve) => {
      if (this.#steps.push(resolve) === 1) this.#wake?.();
    });
  }

  resume(): void {
    if (!this.#paused) return;
    this.#paused = false;
    this.#watcher.paused(false);
    if (this.#steps.length === 0) this.#wake?.();
  }

  async #stream(events: EventStream): Promise<void> {
    const { split, burst, style, live, seeded } = this.#delivery;
    let waitingSince: number | undefined = this.#clock.now();
    for await (const batch of events) {
      // Read once for all the events that are due together.
      let now = this.#clock.now();
      let wallClock = this.#clock.date();
      // Time spent waiting for the responder shifts the schedule, so later events are not rushed.
      this.#origin += now - (waitingSince ?? now);
      if (batch.aside) this.#addAside(batch.aside);
      for (const item of batch) {
        if (item.pause) {
          await this.#pause();
          continue;
        }
        const due = this.#advance(item.gap, item.silence);
        if (this.#paused || due > now) {
          if (!burst || this.#paused) await this.#flush();
          await (this.#paused ? this.#released() : this.#holdUntil(due));
          now = this.#clock.now();
          wallClock = this.#clock.date();
        }
        if (this.#left) return;
        const timestamp = seeded ? EPOCH + Math.round(this.#scheduled) : wallClock;
        const { event, data, fields } = item;
        if (fields && !style) this.#pending += fields;
        this.#pending +=
          data === undefined ? frame(stamped(event, timestamp), style) : frameFrom(data, event, timestamp, style);
        if (typeof data !== "string") this.#note(event, timestamp);
        if (this.#steps.length > 0 || (!burst && (split || this.#pending.length > LARGEST_WRITE))) {
          await this.#flush();
          this.#steps.shift()?.();
        }
      }
      const mayWait = live || batch.length === 0;
      if (mayWait && !burst) await this.#flush();
      if (this.#left) return;
      waitingSince = mayWait ? this.#clock.now() : undefined;
    }
  }

  #addAside({ headers, line }: Aside): void {
    this.#relayed ??= headers;
    if (line !== undefined) this.#pending += this.#delivery.style?.crlf ? `${line}\r\n\r\n` : `${line}\n\n`;
  }

  /** Keeps an event for the watcher, and what it says of how the run has ended. */
  #note(event: RunEvent, timestamp: number): void {
    this.#pendingEvents.push(event);
    this.#timestamp = timestamp;
    if (isTerminal(event)) this.#terminal = event;
    else if (event.type === "TOOL_CALL_RESULT") this.#openCalls.delete(event.toolCallId);
    else if ("toolCallName" in event && event.toolCallId) this.#openCalls.add(event.toolCallId);
  }

  async #finish(drop: boolean | undefined): Promise<void> {
    const { split, trailer, style } = this.#delivery;
    // A paused run that has no ending to send must still wait to be released.
    if (this.#paused && !this.#terminal) await this.#released();
    if (split) await this.#flush();
    if (trailer !== undefined) this.#pending += frame(trailer, style);
    if (drop) await this.#flushWithHead();
    if (this.#left) return;
    this.#start();
    if (drop) this.#sink.drop();
    else this.#sink.end(this.#take());
  }

  /** Moves the schedule on, and returns the time on the clock at which it is due. */
  #advance(gap: number, silence: number): number {
    const { speed, leastGap } = this.#delivery;
    // A silence lasts its full length, even in a run that is late.
    if (silence > 0) this.#origin = Math.max(this.#origin, this.#clock.now() - this.#scheduled);
    this.#scheduled += Math.max(gap, this.#started || this.#pending ? leastGap : 0) / speed + silence;
    return this.#origin + this.#scheduled;
  }

  async #pause(): Promise<void> {
    await this.#flushWithHead();
    if (this.#left) return;
    this.#paused = true;
    this.#watcher.paused(true);
  }

  async #released(): Promise<void> {
    while (this.#paused && this.#steps.length === 0 && !this.#left) await this.#sleep(undefined);
    this.#origin = this.#clock.now() - this.#scheduled;
  }

  async #holdUntil(due: number): Promise<void> {
    for (let rest = due - this.#clock.now(); rest > 0 && !this.#left; rest = due - this.#clock.now()) {
      await this.#sleep(Math.min(Math.ceil(rest), LONGEST_TIMER));
    }
  }

  #sleep(milliseconds: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      if (milliseconds === undefined) return;
      this.#cancelTimer = this.#clock.after(milliseconds, () =>
        this.#sink.wake ? this.#sink.wake(resolve) : resolve(),
      );
    });
  }

  #start({ status, headers }: Omit<HttpReply, "body"> = { status: 200, headers: STREAM_HEADERS }): void {
    if (!this.#started) this.#sink.start({ status, headers, relayed: this.#relayed, cors: this.#delivery.cors });
    this.#started = true;
  }

  #take(): string {
    const [frames, events] = [this.#pending, this.#pendingEvents];
    this.#pending = "";
    this.#pendingEvents = [];
    if (frames) this.#watcher.sent(frames, events, this.#timestamp);
    return frames;
  }

  #flush(): Promise<void> | undefined {
    if (!this.#pending || this.#left) return undefined;
    this.#start();
    return this.#delivery.split ? this.#writeHalves(this.#take()) : this.#sink.write(this.#take());
  }

  /** A sink holds the head back until its first write, which a run that stops before its first event never makes. */
  #flushWithHead(): Promise<void> | undefined {
    if (this.#pending || this.#started || this.#left) return this.#flush();
    this.#start();
    return this.#sink.write("");
  }

  async #writeHalves(frames: string): Promise<void> {
    const [first, second] = halves(frames);
    await this.#sink.write(first);
    await this.#holdUntil(this.#clock.now() + SPLIT_PAUSE);
    if (!this.#left) await this.#sink.write(second);
  }
}
