// Which of the runtime's operations a request asks for, in REST or in single-route mode.
import * as z from "zod";
import { isRecord, parseOrText } from "../data/json.js";
import { type MockRequest, readFields } from "../routes/http.js";
import { percentDecoded } from "../text/encoding.js";
import { didYouMean, show } from "../text/messages.js";
import { CopilotKitRefusal } from "./replies.js";

/** The REST routes, after any prefix. `envelope` is the `method` that stands for one in single-route mode. */
const OPERATIONS = [
  { name: "info", method: "GET", path: "/info", envelope: "info" },
  { name: "run", method: "POST", path: "/agent/:agentId/run", envelope: "agent/run" },
  { name: "connect", method: "POST", path: "/agent/:agentId/connect", envelope: "agent/connect" },
  { name: "suggest", method: "POST", path: "/agent/:agentId/suggest", envelope: "agent/suggest" },
  { name: "stop", method: "POST", path: "/agent/:agentId/stop/:threadId", envelope: "agent/stop" },
  { name: "transcribe", method: "POST", path: "/transcribe", envelope: "transcribe" },
  { name: "list", method: "GET", path: "/threads" },
  { name: "clear", method: "POST", path: "/threads/clear" },
  { name: "messages", method: "GET", path: "/threads/:threadId/messages" },
  { name: "events", method: "GET", path: "/threads/:threadId/events" },
  { name: "state", method: "GET", path: "/threads/:threadId/state" },
  { name: "archive", method: "POST", path: "/threads/:threadId/archive" },
  { name: "update", method: "PATCH", path: "/threads/:threadId" },
  { name: "delete", method: "DELETE", path: "/threads/:threadId" },
] as const;

export type OperationName = (typeof OPERATIONS)[number]["name"];

/** In single-route mode, this method carries the REST request of an operation that has no method of its own. */
const RESOURCE = "resource/request";
const ENVELOPE_METHODS = [...OPERATIONS.flatMap((one) => ("envelope" in one ? [one.envelope] : [])), RESOURCE];

const PATTERNS = OPERATIONS.map((operation) => ({
  operation,
  pattern: new RegExp(`${operation.path.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`),
}));

/** A request to the runtime, made the same for both modes. */
export interface CopilotKitCall {
  name: OperationName;
  /** `agentId` and `threadId`, where the operation has them. */
  params: Record<string, string>;
  query: URLSearchParams;
  /** In single-route mode, this is the envelope's `body`. */
  body: string;
  singleRoute: boolean;
}

/** A REST route that a path ends with. */
export interface RestMatch extends Pick<CopilotKitCall, "name" | "params"> {
  method: string;
  /** The part of the path before it: the app's `runtimeUrl`. */
  prefix: string;
}

export function restMatches(path: string): RestMatch[] {
  return PATTERNS.flatMap(({ operation: { name, method }, pattern }) => {
    const found = pattern.exec(path);
    if (!found) return [];
    const params = Object.entries(found.groups ?? {}).map(([key, value]) => [key, percentDecoded(value)]);
    return [{ name, method, params: Object.fromEntries(params), prefix: path.slice(0, found.index) }];
  });
}

/** The body of a single-route request. A run's input and a JSON-RPC message are not taken for one. */
export function envelopeOf(body: string | undefined): Record<string, unknown> | undefined {
  const value = body?.includes('"method"') ? parseOrText(body) : undefined;
  return isRecord(value) && typeof value.method === "string" && !("messages" in value || "jsonrpc" in value)
    ? value
    : undefined;
}

/** Whether an envelope cannot be another API's. Those for `info` and `transcribe` have common words for names. */
export function isUnmistakable({ method, ...rest }: Record<string, unknown>): boolean {
  if (method === "info") return Object.keys(rest).length === 0;
  if (method === "transcribe") return isRecord(rest.body) && "audio" in rest.body && "mimeType" in rest.body;
  return ENVELOPE_METHODS.includes(String(method));
}

/** Why the runtime has no answer for a method and a path. */
export function noSuchOperation(method: string, path: string): CopilotKitRefusal {
  const allowed = restMatches(path).map((match) => match.method);
  if (allowed.length > 0) {
    const message = `${show(path)} does not take the method ${show(method)}. Use ${allowed.join(" or ")}.`;
    return new CopilotKitRefusal(405, "Method not allowed", message, { Allow: allowed.join(", ") });
  }
  const routes = OPERATIONS.map((operation) => `${operation.method} ${operation.path}`).join(", ");
  return new CopilotKitRefusal(404, "Not found", `The runtime has no route ${show(path)}. Its routes are ${routes}.`);
}

const Filled = z.string("a non-empty string").regex(/\S/, "a non-empty string");

/** The envelope's `params` of these names, all of which it must have. */
function paramsIn(envelope: Record<string, unknown>, names: string[]): Record<string, string> {
  if (names.length === 0) return {};
  const schema = z.object({ params: z.object(Object.fromEntries(names.map((name) => [name, Filled]))) });
  const example = { method: envelope.method, params: Object.fromEntries(names.map((name) => [name, "…"])) };
  return readFields(schema, envelope, JSON.stringify(example)).params;
}

/** Throws an HttpError for an envelope that asks for nothing that the runtime has. */
export function readEnvelope(envelope: Record<string, unknown>, { query }: MockRequest): CopilotKitCall {
  const { method, body: given } = envelope;
  const body = typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
  if (method === RESOURCE) {
    const { path: address = "", httpMethod = "" } = paramsIn(envelope, ["path", "httpMethod"]);
    const [path = "", ...search] = address.split("?");
    const match = restMatches(path).find((one) => one.prefix === "" && one.method === httpMethod.toUpperCase());
    if (!match) throw noSuchOperation(httpMethod, path);
    const { name, params } = match;
    return { name, params, query: new URLSearchParams(search.join("?")), body, singleRoute: true };
  }
  const operation = OPERATIONS.find((one) => "envelope" in one && one.envelope === method);
  if (!operation) {
    const choices = `${didYouMean(String(method), ENVELOPE_METHODS)} The methods are ${ENVELOPE_METHODS.join(", ")}.`;
    throw new CopilotKitRefusal(400, "invalid_request", `Unsupported method ${show(method)}.${choices}`);
  }
  const params = paramsIn(envelope, operation.path.match(/(?<=:)\w+/g) ?? []);
  return { name: operation.name, params, query, body, singleRoute: true };
}
