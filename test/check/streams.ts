import { once } from "node:events";
import { createServer } from "node:http";
import { HttpAgent } from "@ag-ui/client";
import { onTestFinished } from "vitest";
import { inspectRecording } from "../../src/features/check/recorded.js";
import { clientFor } from "../support/client.js";

export const START = { type: "RUN_STARTED", threadId: "thread-a", runId: "run-a" };
export const FINISH = { ...START, type: "RUN_FINISHED" };

export const run = (...events) => [START, ...events.flat(), FINISH];

export const say = (messageId, ...deltas) => [
  { type: "TEXT_MESSAGE_START", messageId, role: "assistant" },
  ...deltas.map((delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta })),
  { type: "TEXT_MESSAGE_END", messageId },
];

export const call = (toolCallId, toolCallName, args, result?) => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(args) },
  { type: "TOOL_CALL_END", toolCallId },
  ...(result === undefined
    ? []
    : [{ type: "TOOL_CALL_RESULT", toolCallId, messageId: `of-${toolCallId}`, content: JSON.stringify(result) }]),
];

export const step = (stepName) => ["STEP_STARTED", "STEP_FINISHED"].map((type) => ({ type, stepName }));
export const custom = (name, value) => ({ type: "CUSTOM", name, value });
export const interrupted = (id) => ({
  ...FINISH,
  outcome: { type: "interrupt", interrupts: [{ id, reason: "consent" }] },
});

const json = (event) => (typeof event === "string" ? event : JSON.stringify(event));
export const jsonl = (events) => events.map((event) => `${json(event)}\n`).join("");
export const sse = (events) => events.map((event) => `data: ${json(event)}\n\n`).join("");

export const findingsIn = async (text) => (await inspectRecording([Buffer.from(text)])).list;
export const errorsOf = (problems) => problems.filter(({ severity }) => severity === "error");
export const rulesOf = (problems) => problems.map(({ rule }) => rule);

/** The real client, reading these bytes as a backend's reply. */
export function clientReading(text, prompt = "Hello") {
  const fetch = async () => new Response(text, { headers: { "content-type": "text/event-stream" } });
  return clientFor("http://localhost/agent", prompt, { Agent: HttpAgent, fetch });
}

/** Messages with each id replaced by its order of appearance. */
export function withoutIds(messages) {
  const ids = new Map();
  return JSON.parse(JSON.stringify(messages), (key, value) => {
    if (!/^id$|Id$/.test(key)) return value;
    if (!ids.has(value)) ids.set(value, ids.size);
    return ids.get(value);
  });
}

/** A backend on loopback that ends with the test. `answer` gets each POST, and `requests` lists them. */
export async function backendOf(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const asked = { url: request.url, headers: request.headers, body };
    requests.push(asked);
    response.setHeader("content-type", "text/event-stream");
    const events = await answer(response, asked);
    if (Array.isArray(events)) response.writeHead(200).end(sse(events));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}
