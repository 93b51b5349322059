import { isTerminal, type RunEvent } from "../../core/protocol/events.js";

/** A whole reply may take this many times the timeout, or `LEAST_IN_ALL` milliseconds if that is longer. */
const TIMEOUTS_IN_ALL = 10;
const LEAST_IN_ALL = 600_000;
/** A timer with a longer delay would fire at once. */
const LONGEST_DELAY = 2 ** 31 - 1;

/** Ends a request whose run gets no further. Comments, broken frames and whatever follows a run's end are no progress. */
export class ProgressWatch {
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  readonly #silence: NodeJS.Timeout;
  readonly #inAll: NodeJS.Timeout;
  /** Whether the latest run has ended. */
  isOver = false;

  constructor(timeout: number) {
    const inAll = Math.max(LEAST_IN_ALL, timeout * TIMEOUTS_IN_ALL);
    this.#silence = this.#stopAfter(timeout, `silent for ${timeout} ms; only the events of a run count`);
    this.#inAll = this.#stopAfter(inAll, `still going after ${inAll} ms`);
  }

  see(event: RunEvent): void {
    if (this.isOver && event.type !== "RUN_STARTED") return;
    this.isOver = isTerminal(event);
    this.#silence.refresh();
  }

  end(): void {
    clearTimeout(this.#silence);
    clearTimeout(this.#inAll);
  }

  #stopAfter(delay: number, reason: string): NodeJS.Timeout {
    return setTimeout(() => this.#stop.abort(new Error(reason)), Math.min(delay, LONGEST_DELAY));
  }
}
