import { show } from "../text/messages.js";

/** A request to the mock, from any runtime. */
export interface MockRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  /** With lower-case names. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  body: string;
  /** Where the mock serves its own pages, if it does. */
  origin?: string;
}

/** A reply that is not a stream. */
export interface HttpReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Why a request is refused. */
export class HttpError extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: number, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  get reply(): HttpReply {
    const { status, code, message } = this;
    const headers = { "Content-Type": "application/json; charset=utf-8", ...this.headers };
    return { status, headers, body: JSON.stringify({ error: { code, message } }) };
  }
}

export function wrongMethod(method: string, path: string, allowed: string[]): HttpError {
  const message = `${show(path)} does not take the method ${method}. Use ${allowed.join(" or ")}.`;
  return new HttpError(405, "method_not_allowed", message, { Allow: allowed.join(", ") });
}

/** A name or an address, with or without a port, and nothing else. */
export function isHost(text: string): boolean {
  return /^[\w.:[\]-]+$/.test(text);
}

/** The address by which the client reached the mock, which may not be the one that it listens on. */
export function originOf(headers: MockRequest["headers"]): string | undefined {
  const [host, protocol] = [String(headers.host ?? ""), headers["x-forwarded-proto"]];
  return isHost(host) ? `${/^https\b/i.test(String(protocol)) ? "https" : "http"}://${host}` : undefined;
}
