import type { Credential } from "../credentials/find.js";
import type { EventOf, RunEvent } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import { incompleteEnding, TOO_LARGE } from "./endings.js";
import { contentsAfter } from "./history.js";
import { SentEvents } from "./sent-events.js";
import { type Contents, contentsOf, mayUse, type Thread, toJson } from "./thread.js";
import type { Threads } from "./threads.js";

/** Given by a caller whose clients replay a thread, so that the thread keeps the run's events as well as its messages. */
export interface Replayed {
  /** The run's first event, as it is to be replayed. */
  started: EventOf<"RUN_STARTED">;
  sent: SentEvents;
}

const MOST_CREDENTIALS = 30;

/** How a run came out. */
export interface RunOutcome {
  /** The one that turned out to answer. */
  scenario: string;
  hasFailed: boolean;
  /** False if the client may have given up on the run before its end. */
  isSound: boolean;
  credentials: Credential[];
}

/** A run on its way into its thread. The thread begins with the run's first event, so an HTTP error leaves none. */
export class KeptRun {
  readonly sent: SentEvents;
  readonly #threads: Threads;
  readonly #turn: Turn;
  readonly #replayed: Replayed | undefined;
  #scenario: string;
  #thread: Thread | undefined;

  constructor(threads: Threads, turn: Turn, scenario: string, replayed?: Replayed) {
    this.#threads = threads;
    this.#turn = turn;
    this.#scenario = scenario;
    this.#replayed = replayed;
    this.sent = replayed?.sent ?? new SentEvents();
    const { timesCleared } = threads;
    const onFirstEvents = ([first]: RunEvent[]): void => {
      this.sent.listeners.delete(onFirstEvents);
      if (threads.timesCleared === timesCleared) this.#join(first);
    };
    this.sent.listeners.add(onFirstEvents);
    // A follow-up may come as soon as the header is out, so the thread cannot wait for the run's end to learn it.
    if (turn.route.history === "none")
      this.sent.listeners.add((events) => events.forEach((event) => void this.#thread?.seen.addHeader(event)));
  }

  #join(first: RunEvent | undefined): void {
    const { request, params } = this.#turn;
    const thread = this.#findThread(first);
    if (!thread) return;
    this.#thread = thread;
    thread.going.add(this);
    this.#threads.update(thread, {
      agent: params.agentId ?? thread.agent,
      // A trusted run takes the thread over, or a page could begin a thread in order to read what others add to it.
      owner: request.untrustedPage,
      isPublic: false,
      runs: this.#replayed ? (thread.runs ?? []) : thread.runs,
    });
  }

  #findThread(first: RunEvent | undefined): Thread | undefined {
    const { route, request, threadId } = this.#turn;
    // A real backend gives out its own id, which is the one that the follow-up will name.
    const given = route.history === "none" && first?.type === "RUN_STARTED" ? first.threadId : undefined;
    const id = typeof given === "string" ? given : threadId;
    const thread = this.#threads.get(id);
    if (thread && !mayUse(request, thread)) return undefined;
    if (route.history === "thread") return thread;
    return (route.history === "request" && thread) || this.#threads.add(id);
  }

  #events(): RunEvent[] {
    const { threadId, runId } = this.#turn;
    const legal = this.sent.legal(this.#replayed?.started ?? { type: "RUN_STARTED", threadId, runId });
    return this.#replayed ? [...legal, ...incompleteEnding(legal, this.sent.isCut ? TOO_LARGE : undefined)] : legal;
  }

  /** What the thread would hold if the run ended now. */
  contents(events = this.#events()): Contents {
    try {
      return contentsAfter(this.#turn, contentsOf(this.#thread), events, this.#scenario);
    } catch {
      // A recording or a real backend may send an event whose fields have the wrong types.
      return contentsAfter(this.#turn, contentsOf(this.#thread), [], this.#scenario);
    }
  }

  end({ scenario, hasFailed, isSound, credentials }: RunOutcome): void {
    const thread = this.#thread;
    if (!thread) return;
    this.#scenario = scenario;
    thread.going.delete(this);
    const events = this.#events();
    thread.seen.addRun(events, isSound);
    const known = new Map([...thread.credentials, ...credentials].map((one) => [one.value, one]));
    thread.credentials = [...known.values()].slice(-MOST_CREDENTIALS);
    // Where the mock keeps the history, a failed run is no turn, so that a retry is answered as the first try was.
    const isTurn = !hasFailed || this.#turn.route.history === "request";
    this.#threads.update(thread, isTurn ? this.#changeTo(thread, events) : {});
  }

  #changeTo({ runs }: Thread, events: RunEvent[]): Partial<Thread> {
    const { messages, state, answeredBy } = this.contents(events);
    return {
      messages: messages.map(toJson),
      state: state === undefined ? undefined : toJson(state),
      answeredBy,
      runs: this.#replayed ? [...(runs ?? []), toJson(events)] : runs,
    };
  }
}
