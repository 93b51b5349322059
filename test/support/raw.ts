import { request } from "node:http";

/**
 * A request as the socket saw it: each read apart, and whether the reply was complete. Unlike `fetch`, it can set Host.
 */
export function raw(url, { body, method = body === undefined ? "GET" : "POST", headers = {} } = {}) {
  const began = performance.now();
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, agent: false }, (response) => {
      const headAt = performance.now() - began;
      const reads = [];
      response.on("data", (bytes) => reads.push({ bytes, at: performance.now() - began }));
      response.on("error", () => {});
      response.on("close", () => {
        const text = Buffer.concat(reads.map(({ bytes }) => bytes)).toString();
        const { statusCode: status, headers, complete } = response;
        resolve({ status, headers, headAt, reads, text, complete });
      });
    });
    outgoing.on("error", reject).end(body && JSON.stringify(body));
  });
}
