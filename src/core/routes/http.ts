import * as z from "zod";
import { HIDDEN } from "../credentials/hidden.js";
import { isRecord, MAX_DEPTH, nestsTooDeep } from "../data/json.js";
import { describeIssue } from "../data/validation.js";
import { reasonOf, show } from "../text/messages.js";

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
  /** Set when a command plays the turn, so that there is no UI to declare tools. */
  hasNoUi?: true;
  /** The origin or host of the page that sent it, if that page is not trusted. */
  untrustedPage?: string;
  /** The fields of a body that is a form. */
  form?: Record<string, unknown>;
  /** What may have changed the request on its way here. */
  warning?: string;
}

/** A reply that is not a stream. */
export interface HttpReply {
  status: number;
  /** A list is sent as one header for each of its values. */
  headers: Record<string, string | string[]>;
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

export function wrongMethod(method: string, path: string, allowed: string[], advice?: string): HttpError {
  const message = `${show(path)} does not take the method ${method}. ${advice ?? `Use ${allowed.join(" or ")}.`}`;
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

/** Refuses an untrusted page. `what` is the thing that it may not use. */
export function notTrusted({ untrustedPage = "" }: Pick<MockRequest, "untrustedPage">, what: string): HttpError {
  const fix = "To trust it, start the mock with --allow-origin, or give the option allowOrigins.";
  return new HttpError(403, "origin_not_allowed", `The origin ${show(untrustedPage)} may not use ${what}. ${fix}`);
}

/** One file of 20 MB, which is CopilotKit's limit, fits in base64. */
export const MAX_BODY_BYTES = 32 * 1024 * 1024;

export function tooLarge(): HttpError {
  return new HttpError(
    413,
    "body_too_large",
    "The body is too large: the limit is 32 MB. Send less history or smaller attachments.",
  );
}

export function parseBody(text: string): unknown {
  if (text.trim() === "") throw new HttpError(400, "invalid_json", "The body is empty. Send a JSON object.");
  if (nestsTooDeep(text)) {
    throw new HttpError(400, "body_too_deep", `The body is nested too deep: the limit is ${MAX_DEPTH} levels.`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, "invalid_json", `The body is not valid JSON: ${reasonOf(error)}`);
  }
}

/** Refuses a body that does not fit, naming the first field at fault. */
export function readFields<Schema extends z.ZodType>(schema: Schema, body: unknown, example: string): z.output<Schema> {
  const result = schema.safeParse(body, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const problem =
    issue && isRecord(body) ? describeIssue(issue) : `The body must be a JSON object, but is ${show(body)}.`;
  throw new HttpError(400, "invalid_request", `${problem} A good body: ${example}`);
}

/** A list that stops at its first bad item. Left alone, zod would describe every one of millions. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.array(z.unknown()).transform((values, { issues }) => {
    const items: Item[] = [];
    for (const value of values) {
      const result = item.safeParse(value, { reportInput: true });
      if (!result.success) {
        // A finished issue has all that a raw one has.
        for (const issue of result.error.issues)
          issues.push({ ...issue, path: [items.length, ...issue.path] } as z.core.$ZodRawIssue);
        break;
      }
      items.push(result.data);
    }
    return items;
  });
}

const HARMLESS_HEADER = /^(accept.*|content-(type|length|encoding)|host|origin|user-agent|x-mock-(scenario|faults))$/;

/** The headers whose values may be kept or printed: those that cannot hold a credential, and those named in `shown`. */
export function visibleHeaders({ headers }: MockRequest, shown: readonly string[] = []): Record<string, string> {
  const isShown = (name: string): boolean =>
    HARMLESS_HEADER.test(name) || shown.some((one) => one.toLowerCase() === name);
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (isShown(name) ? [[name, String(value)]] : [])),
  );
}

/** Every header's name, with its value only if it is visible. */
export function maskedHeaders(request: MockRequest, shown?: readonly string[]): Record<string, string> {
  const hidden = Object.fromEntries(Object.keys(request.headers).map((name) => [name, HIDDEN]));
  return { ...hidden, ...visibleHeaders(request, shown) };
}
