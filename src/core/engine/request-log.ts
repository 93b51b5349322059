import { hidingFor } from "../credentials/hiding.js";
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

/** The recent requests that were not runs. When it is full, the oldest is dropped. */
export class RequestLog {
  readonly #entries: LoggedRequest[] = [];
  readonly #settings: { clock: Clock } & JournalSettings;
  #size = 0;

  constructor(settings: { clock: Clock } & JournalSettings) {
    this.#settings = settings;
  }

  add(request: MockRequest, status: number, error?: HttpError): void {
    const { method, path } = request;
    // A browser asks for this by itself whenever the console is opened.
    if (error && path === "/favicon.ico") return;
    const { showHeaders } = this.#settings;
    const kept = request.body.length <= REQUEST_LIMITS.body ? request.body : "";
    const hiding = (this.#settings.hidingFor ?? hidingFor)({ ...request, body: kept });
    const body = hiding.body(kept, showHeaders);
    this.#size += body.length;
    this.#entries.push({
      id: freshIds("req"),
      method,
      path,
      query: hiding.query(request.query, showHeaders),
      status,
      body,
      headers: maskedHeaders(request, showHeaders),
      ...(error && { error: { code: error.code, message: hiding.text(error.message) } }),
      startedAt: new Date(this.#settings.clock.date()).toISOString(),
    });
    while (this.#entries.length > REQUEST_LIMITS.requests || this.#size > REQUEST_LIMITS.total) {
      this.#size -= this.#entries.shift()?.body.length ?? 0;
    }
  }

  /** Oldest first. */
  get entries(): readonly LoggedRequest[] {
    return this.#entries;
  }

  list(): OtherRequest[] {
    return structuredClone(this.#entries).map(({ method, path, status, body, headers, error }) => {
      return {
        method,
        path,
        status,
        request: body === "" ? null : parseOrText(body),
        headers,
        ...(error && { error }),
      };
    });
  }

  clear(): void {
    this.#entries.length = 0;
    this.#size = 0;
  }
}
