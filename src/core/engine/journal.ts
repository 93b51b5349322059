import { eventIn } from "../recordings/format.js";
import { type MockRequest, maskedHeaders } from "../routes/http.js";
import { dataIn } from "../stream/frames.js";
import type { Run, RunSummary } from "./run.js";

/** In characters. */
export const JOURNAL_LIMITS = { runs: 500, total: 32_000_000, request: 1_000_000, events: 4_000_000 };

/** Hides the credentials of one request in what is kept of it. The client gets everything as it is. */
export interface Hiding {
  /** Gives a copy of a text or of any JSON value. */
  value<T>(value: T): T;
  /** Also finds a credential that is spread over several deltas. */
  events(events: readonly unknown[]): unknown[];
}

export interface JournalSettings {
  showHeaders?: readonly string[];
  /** Set where requests carry real credentials. */
  hidingFor?(request: MockRequest): Hiding;
}

interface Entry {
  summary: RunSummary;
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** The frames as they were written. They are parsed only when someone reads the journal. */
  frames: string[];
  eventSize: number;
  eventsCut: boolean;
  /** It is applied on reading, because a credential may not be whole until a later frame. */
  hiding: Hiding | undefined;
}

/** The recent runs. When it is full, the oldest finished run is dropped. A run that is still going is never dropped. */
export class Journal {
  /** How many runs have been dropped since the journal was cleared. */
  dropped = 0;
  readonly #entries = new Map<string, Entry>();
  readonly #over = new Set<Entry>();
  readonly #settings: JournalSettings;
  #size = 0;

  constructor(settings: JournalSettings = {}) {
    this.#settings = settings;
  }

  /** The caller keeps `summary` up to date, and calls `close` when the run is over. */
  open(summary: RunSummary, request: MockRequest): void {
    const { path, body } = request;
    const kept = body.length <= JOURNAL_LIMITS.request && this.#reserve(body.length) ? body : undefined;
    this.#entries.set(summary.id, {
      summary,
      path,
      headers: maskedHeaders(request, this.#settings.showHeaders),
      body: kept,
      frames: [],
      eventSize: 0,
      eventsCut: false,
      hiding: this.#settings.hidingFor?.(request),
    });
  }

  record(id: string, frames: string): void {
    const entry = this.#entries.get(id);
    if (!entry || entry.eventsCut) return;
    let kept = frames;
    const room = JOURNAL_LIMITS.events - entry.eventSize;
    // The part that fits is copied, because a slice would keep all of the frames in memory.
    if (frames.length > room) kept = [...(/^.*\n\r?\n/s.exec(frames.slice(0, room))?.[0] ?? "")].join("");
    if (!this.#reserve(kept.length)) kept = "";
    entry.eventsCut = kept !== frames;
    entry.frames.push(kept);
    entry.eventSize += kept.length;
  }

  close(id: string): void {
    const entry = this.#entries.get(id);
    if (entry) this.#over.add(entry);
    if (this.#over.size > JOURNAL_LIMITS.runs) this.#dropOldest();
  }

  /** Oldest first. */
  list(threadId?: string): Run[] {
    const entries = [...this.#entries.values()].filter(
      ({ summary }) => threadId === undefined || summary.threadId === threadId,
    );
    return entries.map((entry, index) => read(entry, index === 0 ? this.dropped : 0));
  }

  summaries(): RunSummary[] {
    return [...this.#entries.values()].map(({ summary }) => ({ ...summary }));
  }

  find(id: string): Run | undefined {
    const entry = this.#entries.get(id);
    return entry && read(entry, 0);
  }

  /** A run's events for a recording, in which integers keep every digit. */
  exactEvents(id: string): unknown[] {
    const entry = this.#entries.get(id);
    return entry ? eventsOf(entry, true) : [];
  }

  /** Forgets every run, or only those that are over. */
  clear(keepsGoing = true): void {
    for (const entry of keepsGoing ? this.#over : this.#entries.values()) this.#remove(entry);
    this.dropped = 0;
  }

  #reserve(size: number): boolean {
    while (this.#size + size > JOURNAL_LIMITS.total && this.#over.size > 0) this.#dropOldest();
    if (this.#size + size > JOURNAL_LIMITS.total) return false;
    this.#size += size;
    return true;
  }

  #dropOldest(): void {
    const [oldest] = this.#over;
    if (oldest) this.#remove(oldest);
    this.dropped++;
  }

  #remove(entry: Entry): void {
    this.#entries.delete(entry.summary.id);
    this.#over.delete(entry);
    this.#size -= (entry.body?.length ?? 0) + entry.eventSize;
  }
}

function eventsOf({ frames, hiding }: Entry, isExact: boolean): unknown[] {
  const events = dataIn(frames.join("")).map((data) => eventIn(data, isExact));
  return hiding?.events(events) ?? events;
}

function read(entry: Entry, droppedBefore: number): Run {
  const { summary, path, headers, body, eventsCut, hiding } = entry;
  const truncated = [
    droppedBefore > 0 && `${droppedBefore} earlier runs were dropped to make room.`,
    body === undefined && "The request was too large to keep.",
    eventsCut && "Later events were sent, but were too large to keep.",
  ].filter((note) => note !== false);
  const events = eventsOf(entry, false);
  const request = JSON.parse(body ?? "null");
  return {
    ...structuredClone(summary),
    path,
    headers: { ...headers },
    request: hiding ? hiding.value(request) : request,
    events: events as Run["events"],
    ...(truncated.length > 0 && { truncated }),
  };
}
