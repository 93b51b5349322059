import type { ServerResponse } from "node:http";
import type { ErrorRequestHandler, RequestHandler } from "express";
import { hideInText } from "../../core/credentials/hiding.js";
import { HttpError } from "../../core/routes/http.js";
import { noSuchRoute } from "../../core/routes/index.js";
import { reasonOf, stackOf } from "../../core/text/messages.js";
import type { Log } from "../../node/log.js";

function asHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  // Express throws this for a path that is not well encoded.
  if (error instanceof URIError && "status" in error)
    return new HttpError(400, "invalid_request", `The request could not be read: ${reasonOf(error)}.`);
  return new HttpError(500, "internal_error", `The mock failed: ${reasonOf(error)}`);
}

/** Answers with an error as JSON, and logs it. */
export function refuse(error: unknown, response: ServerResponse, log: Log): void {
  const refusal = asHttpError(error);
  const { status, headers, body } = refusal.reply;
  // Browsers and crawlers probe for files all the time.
  const level = status >= 500 ? "error" : response.req.method === "GET" && status === 404 ? "debug" : "warn";
  log(level, `Refused with ${status}: ${hideInText(refusal.message)}`, {
    status,
    stack: status >= 500 ? stackOf(error) : undefined,
  });
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { ...headers, "X-Content-Type-Options": "nosniff" });
  response.end(body);
}

/** Ends a router. Express would pass a request on to the parent by the global setImmediate, which a test may have faked. */
export function lastHandlers(log: Log): [RequestHandler, ErrorRequestHandler] {
  return [
    ({ method, baseUrl, path }, response) => refuse(noSuchRoute({ method, path: baseUrl + path }), response, log),
    (error, _request, response, _next) => refuse(error, response, log),
  ];
}
