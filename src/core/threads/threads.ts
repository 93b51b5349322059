import { fitJson, lengthOf } from "../data/fit-json.js";
import { Seen } from "../request-rules/seen.js";
import { type MockRequest, notTrusted } from "../routes/http.js";
import type { Clock } from "../stream/clock.js";
import { show } from "../text/messages.js";
import { mayUse, THREAD_LIMITS, type Thread } from "./thread.js";

export interface ThreadSettings {
  clock: Clock;
  /** Gets what a limit has made the threads forget. */
  onWarning(message: string): void;
}

/** Milliseconds between two warnings of one kind, because a busy mock drops a thread with every run. */
const QUIET_TIME = 60_000;

const millions = (limit: number): string => `${limit / 1_000_000} million characters`;

/** The threads of every route. When it is full, the one that was changed longest ago is dropped. */
export class Threads {
  /** Called with each thread that is deleted, cleared or dropped. */
  readonly onRemoved = new Set<(thread: Thread) => void>();
  /** How often the threads have been cleared. A run that began before the last time is not kept. */
  timesCleared = 0;
  readonly #threads = new Map<string, Thread>();
  /** Those that may be dropped to make room, in the order of their last changes. */
  readonly #idle = new Set<Thread>();
  readonly #warnedAt = new Map<string, number>();
  readonly #settings: ThreadSettings;
  #size = 0;
  #changes = 0;

  constructor(settings: ThreadSettings) {
    this.#settings = settings;
  }

  get(id: string): Thread | undefined {
    return this.#threads.get(id);
  }

  /** Like `get`, but throws an HttpError if the thread is not for this caller. */
  getFor(request: MockRequest, id: string): Thread | undefined {
    const thread = this.get(id);
    if (thread && !mayUse(request, thread)) throw notTrusted(request, "a thread that it did not begin");
    return thread;
  }

  /** The threads that a caller may use, the latest first. Without a request, all of them. */
  list(request?: MockRequest): Thread[] {
    const all = [...this.#threads.values()].sort((a, b) => b.updatedAt - a.updatedAt || b.order - a.order);
    // Every sandboxed page has the origin "null", so one of them would see the threads of the others.
    if (request?.untrustedPage === "null") return all.filter(({ isPublic }) => isPublic);
    return request ? all.filter((thread) => mayUse(request, thread)) : all;
  }

  /** Adds an empty thread, in place of any that has this id. */
  add(id: string): Thread {
    const earlier = this.get(id);
    if (earlier) this.remove(earlier);
    const now = this.#settings.clock.date();
    const thread: Thread = {
      id,
      agent: "default",
      name: null,
      archived: false,
      createdAt: now,
      updatedAt: now,
      owner: undefined,
      isPublic: false,
      order: 0,
      seen: new Seen(),
      credentials: [],
      messages: [],
      state: undefined,
      answeredBy: new Map(),
      runs: undefined,
      going: new Set(),
      size: 0,
    };
    this.#threads.set(id, thread);
    return thread;
  }

  /** Changes a thread and makes it the latest. A thread that has been removed stays so. */
  update(thread: Thread, change: Partial<Thread>): void {
    if (this.get(thread.id) !== thread) return;
    this.#forget(thread);
    Object.assign(thread, { updatedAt: this.#settings.clock.date(), order: ++this.#changes }, change);
    thread.messages = this.#fit(thread, "oldest messages", thread.messages);
    // This keeps an endless conversation from growing past its messages.
    if (thread.answeredBy.size > thread.messages.length + 1000)
      thread.answeredBy = new Map([...thread.answeredBy].slice(-1000));
    thread.runs &&= this.#fit(thread, "oldest runs", thread.runs);
    thread.state &&= this.#fit(thread, "state", [thread.state])[0];
    const { id, name, state, messages, runs = [] } = thread;
    thread.size = lengthOf([id, name ?? "", state ?? ""]) + lengthOf(messages) + lengthOf(runs);
    this.#size += thread.size;
    this.#threads.set(id, thread);
    if (thread.going.size === 0 && !thread.isPublic) this.#idle.add(thread);
    this.#makeRoom();
  }

  remove(thread: Thread): void {
    this.#forget(thread);
    for (const listener of this.onRemoved) listener(thread);
  }

  clear(): void {
    this.timesCleared++;
    for (const thread of this.list()) this.remove(thread);
  }

  #forget(thread: Thread): void {
    this.#threads.delete(thread.id);
    this.#idle.delete(thread);
    this.#size -= thread.size;
  }

  #fit({ id }: Thread, what: string, texts: string[]): string[] {
    const kept = fitJson(texts, THREAD_LIMITS.thread);
    if (kept.length < texts.length)
      this.#warn(what, `The thread ${show(id)} has lost its ${what}: the limit is ${millions(THREAD_LIMITS.thread)}.`);
    return kept;
  }

  #makeRoom(): void {
    const { threads, total } = THREAD_LIMITS;
    while (this.#idle.size > threads || this.#size > total) {
      const [oldest] = this.#idle;
      if (!oldest) return;
      this.remove(oldest);
      const limit = `The mock keeps the latest ${threads} threads, and at most ${millions(total)}.`;
      this.#warn("thread", `The oldest thread, ${show(oldest.id)}, was dropped. ${limit}`);
    }
  }

  #warn(kind: string, message: string): void {
    const now = this.#settings.clock.date();
    if (now - (this.#warnedAt.get(kind) ?? Number.NEGATIVE_INFINITY) < QUIET_TIME) return;
    this.#warnedAt.set(kind, now);
    this.#settings.onWarning(`${message} This is said at most once a minute.`);
  }
}
