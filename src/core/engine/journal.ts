import { NOT_JSON } from "../protocol/events.js";
import { type MockRequest, maskedHeaders } from "../routes/http.js";
import { unframe } from "../stream/frames.js";
import type { Run, RunSummary } from "./run.js";

/** In characters. */
export const JOURNAL_LIMITS = { runs: 500, total: 32_000_000, request: 1_000_000, events: 4_000_000 };

interface Entry {
  summary: RunSummary;
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** The frames as they were written. They are parsed only when someone reads the journal. */
  frames: string[];
  eventSize: number;
  eventsCut: boolean;
}

/** The recent runs. When it is full, the oldest finished run is dropped. A run that is still going is never dropped. */
export class Journal {
  /** How many runs have been dropped since the journal was cleared. */
  dropped = 0;
  readonly #entries = new Map<string, Entry>();
  readonly #over = new Set<Entry>();
  readonly #showHeaders: readonly string[] | undefined;
  #size = 0;

  constructor(showHeaders?: readonly string[]) {
    this.#showHeaders = showHeaders;
  }

  /** The caller keeps `summary` up to date, and calls `close` when the run is over. */
  open(summary: RunSummary, request: MockRequest): void {
    const { path, body } = request;
    const kept = body.length <= JOURNAL_LIMITS.request && this.#reserve(body.length) ? body : undefined;
    this.#entries.set(summary.id, {
      summary,
      path,
      headers: maskedHeaders(request, this.#showHeaders),
      body: kept,
      frames: [],
      eventSize: 0,
      eventsCut: false,
    });
  }

  record(id: string, frames: string): void {
    const entry = this.#entries.get(id);
    if (!entry || entry.eventsCut) return;
    let kept = frames;
    const room = JOURNAL_LIMITS.events - entry.eventSize;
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

  /** Forgets the runs that are over. */
  clear(): void {
    for (const entry of this.#over) this.#remove(entry);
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

function read({ summary, path, headers, body, frames, eventsCut }: Entry, droppedBefore: number): Run {
  const truncated = [
    droppedBefore > 0 && `${droppedBefore} earlier runs were dropped to make room.`,
    body === undefined && "The request was too large to keep.",
    eventsCut && "Later events were sent, but were too large to keep.",
  ].filter((note) => note !== false);
  // A frame that a fault broke on purpose is listed under a type that no event has.
  const events = unframe(frames.join("")).map((data) => (typeof data === "string" ? { type: NOT_JSON, data } : data));
  return {
    ...structuredClone(summary),
    path,
    headers: { ...headers },
    request: JSON.parse(body ?? "null"),
    events: events as Run["events"],
    ...(truncated.length > 0 && { truncated }),
  };
}
