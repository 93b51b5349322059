import type { IncomingMessage } from "node:http";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { HttpError, type MockRequest } from "../../core/routes/http.js";

const FIX = "Send Content-Type: application/json, or mount the mock before express.urlencoded().";

/**
 * curl labels JSON as a form, which an app's form parser cuts at each & and =. This joins it again, and throws an
 * HttpError if that is no longer possible. It gives nothing for any other body.
 */
export function jsonReadAsForm({
  headers,
  body,
}: IncomingMessage & { body?: unknown }): Pick<MockRequest, "body" | "warning"> | undefined {
  if (!isRecord(body) || Buffer.isBuffer(body) || !headers["content-type"]?.includes("urlencoded")) return undefined;
  const text = Object.entries(body)
    .map(([key, value]) => (value === "" ? key : `${key}=${typeof value === "string" ? value : ""}`))
    .join("&");
  if (!text.trimStart().startsWith("{")) return undefined;
  if (!isRecord(parseOrText(text)))
    throw new HttpError(400, "invalid_json", `A form parser has broken the JSON. ${FIX}`);
  return { body: text, warning: `A form parser read this JSON first, so any + or % in it may have changed. ${FIX}` };
}
