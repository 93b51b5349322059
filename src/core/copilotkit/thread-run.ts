import type { RunEvent } from "../protocol/events.js";
import type { Head, Sink } from "../stream/delivery.js";
import { STREAM_HEADERS } from "../stream/frames.js";
import { compacted, eventsIn, incompleteEnding, type RunStarted, stoppedEnding } from "./history.js";
import { framesOf } from "./replies.js";

/** Ends a run at once. With a reason, the journal gives that as its ending, and adds `lastFrames` to its events. */
export type EndRun = (reason?: string, lastFrames?: string) => void;

const STREAM_HEAD: Head = { status: 200, headers: STREAM_HEADERS, cors: true };

export interface ThreadRunOptions {
  started: RunStarted;
  isAgUi0: boolean;
  /** Characters of frames, past which no more are kept. */
  mostKept: number;
  client: Sink;
  /** Called when it has grown, or a client has come or gone. */
  changed(): void;
  /** Gets what the thread is to keep, which is nothing if the run was answered with an HTTP error. */
  ended(events: RunEvent[]): void;
}

/**
 * A run that belongs to a thread and not to a connection. The engine writes to it as to any sink. The client that asked
 * gets those bytes with all their faults, and clients that connect later get the events.
 */
export class ThreadRun implements Sink {
  readonly wake: Sink["wake"];
  readonly #options: ThreadRunOptions;
  readonly #followers = new Set<Sink>();
  readonly #decoder = new TextDecoder();
  #client: Sink | undefined;
  #endRun: EndRun = () => {};
  #head: Head | undefined;
  #frames = "";
  /** The first half of a frame that `#split` has cut. */
  #half = "";
  #isCut = false;
  #isStopping = false;
  #isOver = false;

  constructor(options: ThreadRunOptions) {
    this.#options = options;
    this.#client = options.client;
    this.wake = options.client.wake;
  }

  get runId(): string {
    return this.#options.started.runId;
  }

  get size(): number {
    return this.#frames.length;
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  get isAbandoned(): boolean {
    return !this.#client && this.#followers.size === 0;
  }

  /** `play` has the engine write to this run. Call the result when the client leaves. */
  begin(play: (sink: Sink) => EndRun): () => void {
    this.#endRun = play(this);
    return () => {
      this.#client = undefined;
      this.#changed();
    };
  }

  /** Sends `earlier`, the run so far, and then the rest as it comes. Call the result when that client leaves. */
  follow(sink: Sink, earlier: string): () => void {
    const sent = eventsIn(this.#frames).filter(({ type }) => type !== "RUN_STARTED");
    sink.start(STREAM_HEAD);
    sink.write(earlier + framesOf([this.#options.started, ...sent]));
    this.#followers.add(sink);
    this.#changed();
    return () => {
      this.#followers.delete(sink);
      this.#changed();
    };
  }

  /** Ends the run as the user's Stop does. */
  stop(): void {
    // Half a frame cannot be followed by another, so the stop waits for the rest of it.
    this.#isStopping = this.#half !== "";
    if (this.#isStopping) return;
    const { started, isAgUi0 } = this.#options;
    const sent = eventsIn(this.#frames);
    // Without all the events, nothing says what is open, and only an error may end a run with open items.
    const ending = framesOf(this.#isCut ? incompleteEnding([]) : stoppedEnding(started, sent, isAgUi0));
    this.#endRun("stopped by the user", ending);
    if (!this.#head) this.start(STREAM_HEAD);
    this.end(ending);
  }

  /** Ends a run that no client is reading. */
  giveUp(reason: string): void {
    this.#endRun(`the client left, and ${reason}`);
    this.#finish(`No client was reading this run, and ${reason}.`);
  }

  start(head: Head): void {
    this.#head = head;
    this.#client?.start(head);
  }

  write(data: string | Uint8Array): Promise<void> | undefined {
    const behind = this.#client?.write(data);
    this.#keep(typeof data === "string" ? data : this.#decoder.decode(data, { stream: true }));
    if (this.#isStopping) this.stop();
    this.#changed();
    return behind;
  }

  end(data: string): void {
    this.#client?.end(data);
    if (this.#isStream) this.#keep(data);
    this.#finish();
  }

  drop(): void {
    this.#client?.drop();
    this.#finish();
  }

  get #isStream(): boolean {
    return this.#head?.headers["Content-Type"] === STREAM_HEADERS["Content-Type"];
  }

  #changed(): void {
    if (this.#isCut && this.isAbandoned && !this.#isOver) this.giveUp("it was too large to keep");
    if (!this.#isOver) this.#options.changed();
  }

  #keep(text: string): void {
    const frames = this.#half + text;
    this.#half = frames.endsWith("\n\n") || frames.endsWith("\r\n\r\n") ? "" : frames;
    if (this.#half) return;
    if (this.#followers.size > 0) this.#tellFollowers(eventsIn(frames).filter(({ type }) => type !== "RUN_STARTED"));
    this.#isCut ||= this.#frames.length + frames.length > this.#options.mostKept;
    if (!this.#isCut) this.#frames += frames;
  }

  #tellFollowers(events: RunEvent[]): void {
    const frames = framesOf(events);
    for (const follower of this.#followers) follower.write(frames);
  }

  #finish(reason?: string): void {
    if (this.#isOver) return;
    this.#isOver = true;
    const events = compacted(this.#options.started, eventsIn(this.#frames));
    const ending = incompleteEnding(events, this.#isCut ? "The rest of this run was too large to keep." : reason);
    for (const follower of this.#followers) follower.end(this.#isCut ? "" : framesOf(ending));
    this.#followers.clear();
    this.#client = undefined;
    this.#options.ended(this.#isStream ? [...events, ...ending] : []);
  }
}
