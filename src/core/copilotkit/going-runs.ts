import { type MockRequest, notTrusted } from "../routes/http.js";
import type { Clock } from "../stream/clock.js";
import type { Sink } from "../stream/delivery.js";
import type { EndRun } from "../threads/run-order.js";
import { mayUse } from "../threads/thread.js";
import { ThreadRun, type ThreadRunOptions } from "./thread-run.js";

/** For the runs that no client is reading: their number, the characters of their requests, and their milliseconds. */
export const ABANDONED_LIMITS = { runs: 100, requests: 32_000_000, age: 5 * 60_000 };

interface Going {
  run: ThreadRun;
  request: MockRequest;
}

/** Each thread's run that is going. It goes on when its client leaves, because a page that reloads connects to it again. */
export class GoingRuns {
  readonly #byThread = new Map<string, Going>();
  /** The runs that no client is reading, the longest abandoned first, each with what cancels its timer. */
  readonly #abandoned = new Map<Going, () => void>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Throws an HttpError if the run is not for this caller. */
  getFor(request: MockRequest, threadId: string): ThreadRun | undefined {
    const going = this.#byThread.get(threadId);
    if (going && !mayUse(request, { owner: going.request.untrustedPage, isPublic: false }))
      throw notTrusted(request, "a run that it did not begin");
    return going?.run;
  }

  /** Starts a run on a thread that has none going. Call the result when the client leaves. */
  start(request: MockRequest, options: Omit<ThreadRunOptions, "changed">, play: (sink: Sink) => EndRun): () => void {
    const { threadId } = options.started;
    const going: Going = { request, run: new ThreadRun({ ...options, changed: () => this.#watch(threadId, going) }) };
    // A run that the engine refuses throws here.
    const leave = going.run.begin(play);
    if (!going.run.isOver) this.#byThread.set(threadId, going);
    return leave;
  }

  /** Frees a thread that is gone. A run that a client is reading goes on to its end. */
  forget(threadId: string): void {
    const run = this.#byThread.get(threadId)?.run;
    this.#byThread.delete(threadId);
    if (run?.isAbandoned) run.giveUp("its thread was deleted");
  }

  clear(): void {
    for (const threadId of this.#byThread.keys()) this.forget(threadId);
  }

  #watch(threadId: string, going: Going): void {
    const { run } = going;
    const isCurrent = this.#byThread.get(threadId) === going;
    if (run.isOver && isCurrent) this.#byThread.delete(threadId);
    if (!run.isAbandoned) {
      this.#abandoned.get(going)?.();
      this.#abandoned.delete(going);
    } else if (!isCurrent) run.giveUp("its thread was deleted");
    else if (!this.#abandoned.has(going)) this.#abandon(going);
  }

  #abandon(going: Going): void {
    const giveUp = (): void => going.run.giveUp("none came back in time");
    this.#abandoned.set(going, this.#clock.after(ABANDONED_LIMITS.age, giveUp));
    let size = [...this.#abandoned.keys()].reduce((sum, { request }) => sum + request.body.length, 0);
    for (const { run, request } of this.#abandoned.keys()) {
      if (this.#abandoned.size <= ABANDONED_LIMITS.runs && size <= ABANDONED_LIMITS.requests) return;
      size -= request.body.length;
      run.giveUp("too many other runs had no client");
    }
  }
}
