import { sse } from "./streams.js";

export const user = (content, id = "u1") => ({ id, role: "user", content });
export const input = (messages, more = {}) => ({ threadId: "thread-a", runId: "run-a", messages, ...more });

/** One request and its reply, as a browser lists them. `reply` is a list of events, or the fields of the content. */
export function entry(body, reply, { url = "http://localhost:8000/agent", status = 200, headers = [], ...more } = {}) {
  const content = { mimeType: "text/event-stream", ...(Array.isArray(reply) ? { text: sse(reply) } : reply) };
  return {
    request: { method: "POST", url, headers, postData: { mimeType: "application/json", text: JSON.stringify(body) } },
    response: { status, headers: [], content },
    ...more,
  };
}

export const har = (...entries) => JSON.stringify({ log: { version: "1.2", entries } }, null, 2);
