import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import { pipeline } from "node:stream";
import { passedOnHeaders, returnedHeaders } from "./forward.js";
import { unreachable } from "./relay.js";

/**
 * Sends a request to the upstream's host as it came, and the reply back as it comes. `body` is given if it has been read.
 * Resolves to the status, or rejects with an HttpError before anything has been sent.
 */
export function passThrough(
  upstream: URL,
  request: IncomingMessage,
  response: ServerResponse,
  body?: Buffer,
): Promise<number> {
  const { method, url = "/" } = request;
  // A request line may hold a whole URL, whose host must not count.
  const path = url.replace(/^[a-z]+:\/\/[^/?]*\/?/i, "/");
  const options = { method, path, headers: passedOnHeaders(request), agent: false };
  const isChunked = !body && request.headers["transfer-encoding"] !== undefined;
  if (isChunked) options.headers["transfer-encoding"] = "chunked";

  return new Promise((resolve, reject) => {
    const outgoing = (upstream.protocol === "https:" ? httpsRequest : httpRequest)(upstream, options, (incoming) => {
      const { statusCode = 502 } = incoming;
      response.writeHead(statusCode, returnedHeaders(incoming)).flushHeaders();
      // If either side breaks off, this ends the other, and there is nobody left to tell.
      pipeline(incoming, response, () => {});
      resolve(statusCode);
    });
    outgoing.on("error", (error) => reject(unreachable(new URL(upstream.origin), error)));
    response.once("close", () => outgoing.destroy());
    if (body) outgoing.end(body);
    else request.pipe(outgoing);
  });
}
