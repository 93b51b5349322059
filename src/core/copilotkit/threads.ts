import type { RunEvent } from "../protocol/events.js";
import type { Clock } from "../stream/clock.js";
import type { Sink } from "../stream/delivery.js";
import { type Contents, contentsAfter, type RunStarted } from "./history.js";
import { framesOf } from "./replies.js";
import { type EndRun, ThreadRun } from "./thread-run.js";

/** Sizes are in characters, and ages in milliseconds. */
export const THREAD_LIMITS = {
  threads: 1000,
  total: 32_000_000,
  history: 4_000_000,
  age: 24 * 60 * 60_000,
  abandonedRuns: 100,
  abandonedAge: 5 * 60_000,
};

export interface Thread {
  readonly id: string;
  agentId: string;
  name: string | null;
  archived: boolean;
  createdAt: number;
  updatedAt: number;
  /** The frames of each run that is over, oldest first. */
  history: string[];
  /** The messages and state after the last of those, as JSON, whose size is known. */
  contents: string;
  going?: { run: ThreadRun; requestSize: number };
  /** What it counts for in the total. */
  size: number;
}

export interface NewRun {
  agentId: string;
  started: RunStarted;
  isAgUi0: boolean;
  /** What the request brings. */
  contents: Contents;
  requestSize: number;
  play(sink: Sink): EndRun;
}

const EMPTY = JSON.stringify({ messages: [], state: null } satisfies Contents);

export function contentsOf(thread: Thread | undefined): Contents {
  return JSON.parse(thread?.contents ?? EMPTY);
}

/** The threads that a CopilotKit client reads back. When it is full, the one that ran longest ago is dropped. */
export class Threads {
  /** In the order of their latest runs. */
  readonly #threads = new Map<string, Thread>();
  /** The runs that no client is reading, the longest abandoned first, each with what cancels its timer. */
  readonly #abandoned = new Map<ThreadRun, () => void>();
  readonly #clock: Clock;
  #size = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  find(id: string): Thread | undefined {
    this.#makeRoom();
    return this.#threads.get(id);
  }

  /** The latest first. */
  list(): Thread[] {
    this.#makeRoom();
    return [...this.#threads.values()].reverse();
  }

  /** Starts a run on a thread that has none going. Call the result when the client leaves. */
  start({ agentId, started, isAgUi0, contents, requestSize, play }: NewRun, client: Sink): () => void {
    const { threadId: id } = started;
    const now = this.#clock.date();
    const blank = { name: null, archived: false, createdAt: now, updatedAt: now, contents: EMPTY, size: 0 };
    const thread = this.#threads.get(id) ?? { id, agentId, history: [], ...blank };
    const run: ThreadRun = new ThreadRun({
      started,
      isAgUi0,
      client,
      mostKept: THREAD_LIMITS.history,
      changed: () => this.#watch(thread, run),
      ended: (events) => this.#keep(thread, run, contents, events),
    });
    // A run that the engine refuses throws here, and leaves no thread behind.
    const leave = run.begin(play);
    if (run.isOver) return leave;
    Object.assign(thread, { agentId, going: { run, requestSize } });
    this.#touch(thread);
    return leave;
  }

  update(thread: Thread, change: Partial<Pick<Thread, "name" | "archived">>): void {
    Object.assign(thread, change);
    this.#touch(thread);
  }

  /** A run that a client is reading goes on. If `keepsGoing` is set, it begins its thread anew. */
  forget(thread: Thread, reason: string, keepsGoing = true): void {
    this.#threads.delete(thread.id);
    this.#size -= thread.size;
    Object.assign(thread, { history: [], contents: EMPTY, name: null, archived: false, size: 0 });
    if (thread.going?.run.isAbandoned) thread.going.run.giveUp(reason);
    else if (thread.going && keepsGoing) this.#touch(thread);
  }

  clear(keepsGoing: boolean): void {
    for (const thread of [...this.#threads.values()]) this.forget(thread, "the threads were cleared", keepsGoing);
  }

  #watch(thread: Thread, run: ThreadRun): void {
    if (!run.isAbandoned) this.#stopTimer(run);
    else if (!this.#abandoned.has(run)) {
      const giveUp = (): void => run.giveUp("none came back in time");
      this.#abandoned.set(run, this.#clock.after(THREAD_LIMITS.abandonedAge, giveUp));
    }
    const [longest] = this.#abandoned.keys();
    if (this.#abandoned.size > THREAD_LIMITS.abandonedRuns) longest?.giveUp("too many other runs had no client");
    this.#measure(thread);
    if (this.#size > THREAD_LIMITS.total) this.#makeRoom();
  }

  #stopTimer(run: ThreadRun): void {
    this.#abandoned.get(run)?.();
    this.#abandoned.delete(run);
  }

  #keep(thread: Thread, run: ThreadRun, before: Contents, events: RunEvent[]): void {
    this.#stopTimer(run);
    thread.going = undefined;
    if (this.#threads.get(thread.id) !== thread) return;
    const { history } = thread;
    if (events.length > 0) {
      thread.contents = JSON.stringify(contentsAfter(before, events));
      history.push(framesOf(events));
    }
    let excess = lengthOf(history) - THREAD_LIMITS.history;
    while (excess > 0 && history.length > 1) excess -= history.shift()?.length ?? 0;
    if (history.length > 0) this.#touch(thread);
    else this.forget(thread, "it was refused");
  }

  #touch(thread: Thread): void {
    thread.updatedAt = this.#clock.date();
    this.#threads.delete(thread.id);
    this.#threads.set(thread.id, thread);
    this.#measure(thread);
    this.#makeRoom();
  }

  #measure(thread: Thread): void {
    if (this.#threads.get(thread.id) !== thread) return;
    const { id, name, history, contents, going } = thread;
    const size = lengthOf([id, name ?? "", contents, ...history]) + (going ? going.requestSize + going.run.size : 0);
    this.#size += size - thread.size;
    thread.size = size;
  }

  #makeRoom(): void {
    const expired = this.#clock.date() - THREAD_LIMITS.age;
    for (const thread of this.#threads.values()) {
      const isFull = this.#threads.size > THREAD_LIMITS.threads || this.#size > THREAD_LIMITS.total;
      if (!isFull && thread.updatedAt > expired) return;
      if (!thread.going || thread.going.run.isAbandoned) this.forget(thread, "its thread was dropped to make room");
    }
  }
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
