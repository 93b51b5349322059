// The runtime's calls, as CopilotKit's client makes them in each of its two modes.
import { createParser } from "eventsource-parser";

export const BASE = "/api/copilotkit";

const sending = (method, body, init) => ({
  method,
  body: body === undefined ? undefined : JSON.stringify(body),
  ...init,
  headers: { "content-type": "application/json", ...init?.headers },
});

export const MODES = {
  REST: (fetch, base = BASE) => ({
    info: () => fetch(`${base}/info`),
    agent: (action, body, { agentId = "default", ...init } = {}) =>
      fetch(`${base}/agent/${agentId}/${action}`, sending("POST", body, init)),
    stop: (threadId, body?) =>
      fetch(`${base}/agent/default/stop/${encodeURIComponent(threadId)}`, sending("POST", body, {})),
    resource: (method, path, body?, init?) => fetch(base + path, sending(method, body, init)),
    transcribe(bytes) {
      const body = new FormData();
      body.set("audio", new Blob([bytes], { type: "audio/webm" }), "recording.webm");
      return fetch(`${base}/transcribe`, { method: "POST", body });
    },
  }),
  "single-route": (fetch, base = BASE) => {
    const call = (method, params?, body?, init?) => fetch(base, sending("POST", { method, params, body }, init));
    return {
      info: () => call("info"),
      agent: (action, body, { agentId = "default", ...init } = {}) => call(`agent/${action}`, { agentId }, body, init),
      stop: (threadId, body?) => call("agent/stop", { agentId: "default", threadId }, body),
      resource: (httpMethod, path, body?, init?) => call("resource/request", { path, httpMethod }, body, init),
      transcribe: (bytes) =>
        call("transcribe", undefined, { audio: Buffer.from(bytes).toString("base64"), mimeType: "audio/webm" }),
    };
  },
};

export const jsonOf = async (reply) => (await reply).json();

/** Reads a stream to its end in the background. `events` grows meanwhile. */
export function reading(response) {
  const events = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  const done = (async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
    return events;
  })();
  return { events, done };
}
