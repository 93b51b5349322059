import { Hiding, hidingFor } from "../credentials/hiding.js";
import { fitJson } from "../data/fit-json.js";
import { isRecord } from "../data/json.js";
import { eventIn } from "../recordings/format.js";
import { type MockRequest, maskedHeaders } from "../routes/http.js";
import { dataIn } from "../stream/frames.js";
import type { Run, RunSummary } from "./run.js";

/** In characters. */
export const JOURNAL_LIMITS = { runs: 500, total: 32_000_000, request: 1_000_000, events: 4_000_000 };

export interface JournalSettings {
  showHeaders?: string[];
  /** Set in front of a real backend, which has more credentials than a request shows. */
  hidingFor?(request: MockRequest): Hiding;
}

interface Entry {
  summary: RunSummary;
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** The frames as they were written. They are parsed only when someone reads the journal. */
  frames: string[];
  /** For each of those writes, the milliseconds since the request came. */
  times: number[];
  eventSize: number;
  eventsCut: boolean;
  /** When `#pause` held the run, in milliseconds since 1970. */
  pause?: { from: number; to: number };
  /** Set when large values in the body have become notes of their size. */
  isBodyShortened: boolean;
  /** It is applied on reading, because a credential may not be whole until a later frame. */
  hiding(): Hiding;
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
    const { path, query, headers } = request;
    const [body] = fitJson([request.body], JOURNAL_LIMITS.request);
    const kept = body !== undefined && this.#reserve(body.length) ? body : undefined;
    const given = this.#settings.hidingFor?.(request);
    this.#entries.set(summary.id, {
      summary,
      path,
      headers: maskedHeaders(request, this.#settings.showHeaders),
      body: kept,
      frames: [],
      times: [],
      eventSize: 0,
      eventsCut: false,
      isBodyShortened: body !== request.body,
      hiding: () => given ?? hidingFor({ query, headers, body: kept ?? "" }),
    });
  }

  record(id: string, frames: string, time = 0): void {
    const entry = this.#entries.get(id);
    if (!entry || entry.eventsCut) return;
    let kept = frames;
    const room = JOURNAL_LIMITS.events - entry.eventSize;
    // The part that fits is copied, because a slice would keep all of the frames in memory.
    if (frames.length > room) kept = [...(/^.*\n\r?\n/s.exec(frames.slice(0, room))?.[0] ?? "")].join("");
    if (!this.#reserve(kept.length)) kept = "";
    entry.eventsCut = kept !== frames;
    entry.frames.push(kept);
    entry.times.push(time);
    entry.eventSize += kept.length;
  }

  notePause(id: string, isPaused: boolean, time: number): void {
    const entry = this.#entries.get(id);
    if (entry) entry.pause = isPaused ? { from: time, to: Infinity } : { from: entry.pause?.from ?? time, to: time };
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
    return entries.map((entry, index) => this.#read(entry, index === 0 ? this.dropped : 0));
  }

  summaries(): RunSummary[] {
    return [...this.#entries.values()].map(({ summary }) => ({ ...summary }));
  }

  find(id: string): Run | undefined {
    const entry = this.#entries.get(id);
    return entry && this.#read(entry, 0);
  }

  /** For each event of a run: when it was sent, in milliseconds since the request came. */
  timesOf(id: string): number[] {
    const { frames = [], times = [] } = this.#entries.get(id) ?? {};
    return frames.flatMap((written, index) => dataIn(written).map(() => times[index] ?? 0));
  }

  /** A run's events for a recording, in which integers keep every digit and no time passes in a pause. */
  exactEvents(id: string): unknown[] {
    const entry = this.#entries.get(id);
    const { from = 0, to = 0 } = entry?.pause ?? {};
    return (entry ? eventsOf(entry, entry.hiding(), true) : []).map((event) =>
      isRecord(event) && typeof event.timestamp === "number" && event.timestamp > from
        ? { ...event, timestamp: event.timestamp - (Math.min(event.timestamp, to) - from) }
        : event,
    );
  }

  /** Whether reading a run's events changes them. The word for a hidden value may also be in them by chance. */
  hidesInEvents(id: string): boolean {
    const entry = this.#entries.get(id);
    const asText = (hiding: Hiding): string => JSON.stringify(entry && eventsOf(entry, hiding, false));
    return entry !== undefined && asText(entry.hiding()) !== asText(new Hiding());
  }

  /** Forgets every run, or only those that are over. */
  clear(keepsGoing = true): void {
    for (const entry of keepsGoing ? this.#over : this.#entries.values()) this.#remove(entry);
    this.dropped = 0;
  }

  #read(entry: Entry, droppedBefore: number): Run {
    const { summary, path, headers, body, eventsCut, isBodyShortened } = entry;
    const truncated = [
      droppedBefore > 0 && `${droppedBefore} earlier runs were dropped to make room.`,
      body === undefined && "The request was too large to keep.",
      body !== undefined && isBodyShortened && "The request's largest values are replaced by notes of their size.",
      eventsCut && "Later events were sent, but were too large to keep.",
    ].filter((note) => note !== false);
    const hiding = entry.hiding();
    // The events come first, because they may show a credential that the request has too.
    const events = eventsOf(entry, hiding, false);
    return {
      ...structuredClone(summary),
      prompt: hiding.text(summary.prompt),
      path,
      headers: { ...headers },
      request: hiding.value(JSON.parse(body ?? "null"), this.#settings.showHeaders),
      events: events as Run["events"],
      ...(truncated.length > 0 && { truncated }),
    };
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

function eventsOf({ frames }: Entry, hiding: Hiding, isExact: boolean): unknown[] {
  return hiding.events(dataIn(frames.join("")).map((data) => eventIn(data, isExact)));
}
