import type { IncomingMessage } from "node:http";
import { parseExact, withDigits } from "../../core/data/exact-json.js";
import { isRecord } from "../../core/data/json.js";
import type { MockRequest } from "../../core/routes/http.js";
import { ROUTES, routeAt, siblingUrl } from "../../core/routes/index.js";
import type { RouteName } from "../../core/routes/turn.js";
import type { ScenarioIndex } from "../../core/scenarios/scenario-index.js";
import { readTriggers } from "../../core/scenarios/triggers.js";
import type { Headers } from "../../node/http-client.js";

/** These headers describe this connection or its encoding, or are meant for the mock. */
const NOT_FORWARDED =
  /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|proxy-.*|content-(length|encoding)|x-mock-.*)$/;

/** These describe the backend's connection, its encoding or its origin, and would be false of a relayed run. */
const NOT_PASSED_BACK =
  /^(connection|keep-alive|trailer|transfer-encoding|upgrade|proxy-.*|content-(length|encoding)|date|vary|location|alt-svc|strict-transport-security|access-control-(?!expose).*)$/;

/** Only the path and the query are ever set from the request, so it cannot choose the host. */
export function forwardedUrl(upstream: URL, { path, query }: MockRequest, route: RouteName): URL {
  const isEndpoint = route !== "agent" && (routeAt(upstream.pathname)?.name ?? "agent") !== "agent";
  const url = isEndpoint ? siblingUrl(upstream, route) : new URL(upstream);
  if (upstream.pathname === "/" || (route !== "agent" && !isEndpoint))
    url.pathname = upstream.pathname.replace(/\/$/, "") + path;
  for (const [name, value] of query) {
    if (name !== "scenario" && name !== "faults" && !upstream.searchParams.has(name))
      url.searchParams.append(name, value);
  }
  return url;
}

export function forwardedHeaders({ headers }: MockRequest): Headers {
  const kept: Headers = {};
  for (const [name, value] of Object.entries(headers)) if (value && !NOT_FORWARDED.test(name)) kept[name] = value;
  // The stock AG-UI encoder answers curl's default Accept header in protobuf.
  if (!String(kept.accept).includes("text/event-stream")) kept.accept = "text/event-stream";
  if (!String(kept["content-type"]).includes("json")) kept["content-type"] = "application/json";
  return kept;
}

/** These headers belong to one connection, or are meant for the mock. */
const NOT_PASSED_ON = /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|proxy-.*|x-mock-.*)$/;
/** The mock's own CORS headers stay, because the backend's are for its own origin. */
const NOT_RETURNED =
  /^(connection|keep-alive|trailer|transfer-encoding|upgrade|proxy-.*|alt-svc|strict-transport-security|access-control-(?!expose).*)$/;

function without(unwanted: RegExp, headers: IncomingMessage["headers"]): Headers {
  const kept: Headers = {};
  for (const [name, value] of Object.entries(headers))
    if (value !== undefined && !unwanted.test(name)) kept[name] = value;
  // A browser refuses a cookie for the backend's domain when it comes from the mock.
  const cookies = headers["set-cookie"]?.map((cookie) => cookie.replace(/;\s*domain=[^;]*/i, ""));
  return cookies ? { ...kept, "set-cookie": cookies } : kept;
}

/** For a request that passes through unchanged, and for its reply. */
export const passedOnHeaders = ({ headers }: IncomingMessage): Headers => without(NOT_PASSED_ON, headers);
export const returnedHeaders = ({ headers }: IncomingMessage): Headers => without(NOT_RETURNED, headers);

export function passedBackHeaders({ headers }: IncomingMessage): Headers {
  return without(NOT_PASSED_BACK, headers);
}

/** The body with no triggers in it. Those of earlier questions come back with the history, and go too. */
export function forwardedBody(
  { body: text }: MockRequest,
  scenarios: Pick<ScenarioIndex, "entries" | "isStrictWithTags">,
): string {
  const body = parseExact(text);
  let isChanged = false;
  const clean = (holder: unknown, field: string): void => {
    const typed = isRecord(holder) && holder[field];
    if (typeof typed !== "string") return;
    const { prompt } = readTriggers(typed, scenarios);
    isChanged ||= prompt !== typed;
    Object.assign(Object(holder), { [field]: prompt });
  };
  for (const { promptField } of ROUTES) if (promptField) clean(body, promptField);
  for (const message of isRecord(body) && Array.isArray(body.messages) ? body.messages : []) {
    if (!isRecord(message) || message.role !== "user") continue;
    clean(message, "content");
    if (Array.isArray(message.content)) for (const part of message.content) clean(part, "text");
  }
  return isChanged ? withDigits(JSON.stringify(body)) : text;
}
