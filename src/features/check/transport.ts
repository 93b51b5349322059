import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Report } from "../../core/protocol/rules.js";
import { show } from "../../core/text/messages.js";
import { isSuccess, type Outgoing, send } from "../../node/http-client.js";

/** Headers that a page may send without asking, or that the browser sets. */
const UNASKED = /^(accept|origin|cookie|host|referer|user-agent)$/;
/** With fewer events than this, arriving at once is no sign of buffering. */
const ENOUGH_EVENTS = 5;
/** A reply that is over sooner than this is too quick to tell from a stream. In milliseconds. */
const NOTICEABLE = 300;

export function checkContentType({ headers }: IncomingMessage, report: Report): void {
  const type = headers["content-type"];
  if (/^text\/event-stream\s*(;|$)/i.test(type ?? "")) return;
  const sent = type === undefined ? "missing" : show(type);
  report("content-type", `The Content-Type is ${sent}, so proxies may hold the stream back. Send text/event-stream.`);
}

function originProblem(headers: IncomingHttpHeaders, { origin, cookie }: Outgoing["headers"]): string | undefined {
  const allowed = headers["access-control-allow-origin"];
  if (allowed !== origin && (allowed !== "*" || cookie)) return `Access-Control-Allow-Origin: ${origin}`;
  return cookie && headers["access-control-allow-credentials"] !== "true"
    ? "Access-Control-Allow-Credentials: true"
    : undefined;
}

async function preflightProblem(url: URL, { headers, timeout }: Outgoing): Promise<string | undefined> {
  const asked = Object.keys(headers).filter((name) => !UNASKED.test(name));
  const question = {
    origin: String(headers.origin),
    "access-control-request-method": "POST",
    "access-control-request-headers": asked.join(","),
  };
  const response = await send(url, { method: "OPTIONS", headers: question, timeout }).catch(() => undefined);
  response?.destroy();
  if (!response || !isSuccess(response)) return `a 2xx status (it has ${response?.statusCode ?? "none"})`;
  const allowed = (response.headers["access-control-allow-headers"] ?? "").toLowerCase().split(/\s*,\s*/);
  // The wildcard covers neither Authorization nor a request with cookies.
  const isCovered = (name: string): boolean => allowed.includes("*") && name !== "authorization" && !headers.cookie;
  const refused = asked.filter((name) => !allowed.includes(name) && !isCovered(name));
  const missing = refused.length > 0 ? `Access-Control-Allow-Headers: ${refused.join(", ")}` : undefined;
  return originProblem(response.headers, headers) ?? missing;
}

/** Asks what a browser would ask before this request, and reads the reply as a browser would. */
export async function checkCors(url: URL, request: Outgoing, reply: IncomingMessage, report: Report): Promise<void> {
  const problems = {
    "reply to OPTIONS": await preflightProblem(url, request),
    reply: originProblem(reply.headers, request.headers),
  };
  for (const [where, lacking] of Object.entries(problems)) {
    if (!lacking) continue;
    const fix = "Send that, unless the UI is served from the backend's own origin.";
    report("cors", `A page at ${request.headers.origin} is shut out: the ${where} lacks ${lacking}. ${fix}`);
  }
}

/** How many events came, and the milliseconds from the request to the first and the last. */
export interface Arrivals {
  count: number;
  first: number;
  last: number;
}

export function checkPace({ headers }: IncomingMessage, { count, first, last }: Arrivals, report: Report): void {
  const isHeld = first >= NOTICEABLE && last - first <= Math.max(30, first / 20);
  // A Content-Length proves buffering, because it can be known only when the stream is over.
  if (count < ENOUGH_EVENTS || !(isHeld || headers["content-length"])) return;
  const fix = "Flush after each event, and switch off compression and proxy buffering (X-Accel-Buffering: no).";
  report("buffered", `All ${count} events arrived at once, after ${Math.round(first)} ms. ${fix}`);
}
