import { hidingFor } from "../credentials/hiding.js";
import { fitJson } from "../data/fit-json.js";
import { parseOrText } from "../data/json.js";
import { type HttpError, type MockRequest, maskedHeaders } from "../routes/http.js";
import type { Clock } from "../stream/clock.js";
import { freshIds } from "../text/ids.js";
import type { JournalSettings } from "./journal.js";
import type { OtherRequest } from "./run.js";

/** A kept request, with what only the console shows. */
export interface LoggedRequest extends Omit<OtherRequest, "request"> {
  id: string;
  /** Without its `?`. */
  query: string;
  body: string;
  startedAt: string;
}

/** Sizes are in characters. */
export const REQUEST_LIMITS = { requests: 500, total: 8_000_000, body: 1_000_000 };

/** A form is kept as its fields, so that a file's bytes are not. */
function keptBody({ form, body }: MockRequest): string {
  const text = form ? JSON.stringify(form) : body;
  if (text.length <= REQUEST_LIMITS.body) return text;
  return typeof parseOrText(text) === "object" ? (fitJson([text], REQUEST_LIMITS.body)[0] ?? "") : "";
}

/** The recent requests that were not runs. When it is full, the oldest is dropped. */
export class RequestLog {
  /** Called with each request that is added. */
  readonly listeners = new Set<(request: LoggedRequest) => void>();
  readonly #entries: LoggedRequest[] = [];
  readonly #settings: { clock: Clock } & JournalSettings;
  #size = 0;

  constructor(settings: { clock: Clock } & JournalSettings) {
    this.#settings = settings;
  }

  add(
    request: MockRequest,
    status: number,
    outcome: Pick<OtherRequest, "answeredBy" | "faults"> & { error?: HttpError },
  ): void {
    const { error, ...answer } = outcome;
    const { method, path } = request;
    // A browser asks for this by itself whenever the console is opened.
    if (error && path === "/favicon.ico") return;
    const { showHeaders } = this.#settings;
    const kept = keptBody(request);
    const hiding = (this.#settings.hidingFor ?? hidingFor)({ ...request, body: kept });
    const body = hiding.body(kept, showHeaders);
    this.#size += body.length;
    const entry: LoggedRequest = {
      id: freshIds("req"),
      method,
      path,
      query: hiding.query(request.query, showHeaders),
      status,
      body,
      headers: maskedHeaders(request, showHeaders),
      ...answer,
      ...(error && { error: { code: error.code, message: hiding.text(error.message) } }),
      startedAt: new Date(this.#settings.clock.date()).toISOString(),
    };
    this.#entries.push(entry);
    for (const listener of this.listeners) listener(entry);
    while (this.#entries.length > REQUEST_LIMITS.requests || this.#size > REQUEST_LIMITS.total) {
      this.#size -= this.#entries.shift()?.body.length ?? 0;
    }
  }

  /** Oldest first. */
  get entries(): readonly LoggedRequest[] {
    return this.#entries;
  }

  list(): OtherRequest[] {
    return structuredClone(this.#entries).map(({ id: _id, query: _query, startedAt: _at, body, ...rest }) => ({
      ...rest,
      request: body === "" ? null : parseOrText(body),
    }));
  }

  clear(): void {
    this.#entries.length = 0;
    this.#size = 0;
  }
}
