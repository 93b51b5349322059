import type { RunEvent } from "../protocol/events.js";
import type { Head, Sink } from "../stream/delivery.js";
import { STREAM_HEADERS } from "../stream/frames.js";
import { incompleteEnding, stoppedEnding, TOO_LARGE } from "../threads/endings.js";
import type { Replayed } from "../threads/kept-run.js";
import type { EndRun } from "../threads/run-order.js";
import { framesOf } from "./replies.js";

const STREAM_HEAD: Head = { status: 200, headers: STREAM_HEADERS, cors: true };

const withoutStart = (events: RunEvent[]): RunEvent[] => events.filter(({ type }) => type !== "RUN_STARTED");

export interface ThreadRunOptions extends Replayed {
  isAgUi0: boolean;
  client: Sink;
  /** Called when a client has come or gone, and when the run is over. */
  changed(): void;
}

/**
 * A run that belongs to a thread and not to a connection. The engine writes to it as to any sink. The client that asked
 * gets those bytes with all their faults, and clients that connect later get the events.
 */
export class ThreadRun implements Sink {
  readonly wake: Sink["wake"];
  isOver = false;
  readonly #options: ThreadRunOptions;
  readonly #followers = new Set<Sink>();
  #client: Sink | undefined;
  #endRun: EndRun = () => {};
  #head: Head | undefined;
  /** Set between the two halves of a frame that `#split` has cut. */
  #isMidFrame = false;
  #isStopping = false;

  constructor(options: ThreadRunOptions) {
    this.#options = options;
    this.#client = options.client;
    this.wake = options.client.wake;
    options.sent.listeners.add((events, timestamp) => {
      for (const follower of this.#followers) follower.write(framesOf(withoutStart(events), timestamp));
    });
  }

  get runId(): string {
    return this.#options.started.runId;
  }

  get isAbandoned(): boolean {
    return !this.isOver && !this.#client && this.#followers.size === 0;
  }

  /** `play` has the engine write to this run. Call the result when the client leaves. */
  begin(play: (sink: Sink) => EndRun): () => void {
    this.#endRun = play(this);
    return () => {
      this.#client = undefined;
      this.#options.changed();
    };
  }

  /** Sends `earlier`, the run so far, and then the rest as it comes. Call the result when that client leaves. */
  follow(sink: Sink, earlier: RunEvent[]): () => void {
    const { started, sent, changed } = this.#options;
    const soFar = framesOf([...earlier, started, ...withoutStart(sent.events)]);
    sink.start(STREAM_HEAD);
    // The middle of such a run is missing, so its end must not arrive as if all were well.
    if (sent.isCut) sink.end(soFar + framesOf(incompleteEnding(sent.events, TOO_LARGE)));
    else {
      sink.write(soFar);
      this.#followers.add(sink);
    }
    changed();
    return () => {
      this.#followers.delete(sink);
      changed();
    };
  }

  /** Ends the run as the user's Stop does. */
  stop(): void {
    // Half a frame cannot be followed by another, so the stop waits for the rest of it.
    this.#isStopping = this.#isMidFrame;
    if (this.#isStopping) return;
    const { started, sent, isAgUi0 } = this.#options;
    // Without all the events, nothing says what is open, and only an error may end a run with open items.
    const ending = sent.isCut ? incompleteEnding([]) : stoppedEnding(started, sent.events, isAgUi0);
    const frames = framesOf(ending);
    sent.add(ending);
    this.#endRun("stopped by the user", frames);
    if (!this.#head) this.start(STREAM_HEAD);
    this.end(frames);
  }

  /** Ends a run that no client is reading. */
  giveUp(reason: string): void {
    this.#finish(`No client was reading this run, and ${reason}.`);
    this.#endRun(`the client left, and ${reason}`);
  }

  start(head: Head): void {
    this.#head = head;
    this.#client?.start(head);
  }

  write(data: string | Uint8Array): Promise<void> | undefined {
    const behind = this.#client?.write(data);
    // Only the halves of a frame are written as bytes.
    if (typeof data !== "string") this.#isMidFrame = !this.#isMidFrame;
    if (this.#isStopping) this.stop();
    else if (this.#options.sent.isCut && this.isAbandoned) this.giveUp("it was too large to keep");
    return behind;
  }

  end(data: string): void {
    this.#client?.end(data);
    this.#finish();
  }

  drop(): void {
    this.#client?.drop();
    this.#finish();
  }

  #finish(reason?: string): void {
    if (this.isOver) return;
    this.isOver = true;
    const { sent, changed } = this.#options;
    const isStream = this.#head?.headers["Content-Type"] === STREAM_HEADERS["Content-Type"];
    const needsEnding = !sent.hasEnded && (isStream || this.#followers.size > 0);
    const ending = needsEnding ? incompleteEnding(sent.isCut ? [] : sent.events, reason) : [];
    // A run that was answered with an HTTP error leaves nothing in its thread, but its followers still need an end.
    if (isStream) sent.add(ending);
    for (const follower of this.#followers) follower.end(isStream ? "" : framesOf(ending));
    this.#followers.clear();
    this.#client = undefined;
    changed();
  }
}
