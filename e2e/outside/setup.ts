import { join } from "node:path";
import { LLMock } from "@copilotkit/aimock";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { Sessions } from "../../src/features/mcp/sessions.js";
import { serving } from "../../test/support/cli.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { listening } from "../../test/support/listening.js";
import { installed } from "../support/installed.js";
import { testServer } from "./server.js";

const program = (...args) => ({ command: process.execPath, args });
export const EVERYTHING = program(join(installed("@modelcontextprotocol/server-everything"), "dist/index.js"), "stdio");
export const TEST_SERVER = program(join(ROOT, "e2e/outside/server.js"));
export const KEY = "sk-test-0123456789-never-shown";

/** A folder with mcp.json, and a scenario for each list of steps. */
export function project(servers, scenarios = {}) {
  const files = Object.entries(scenarios).map(([name, steps]) => [`responses/${name}.json`, JSON.stringify({ steps })]);
  return folderOf({ "mcp.json": JSON.stringify({ mcpServers: servers }), ...Object.fromEntries(files) });
}

/** The built mock, serving. `steps` may read the test's own `call` from the body. */
export async function start({ servers, scenarios, env, flags = [] }) {
  const args = ["--port", "0", "--speed", "instant", ...(servers ? ["--mcp-config", "mcp.json"] : []), ...flags];
  const mock = await serving(args, { cwd: project(servers, scenarios), env });
  const runs = async () => (await fetch(`${mock.url}/__mock/runs`)).json();
  /** All that the mock has printed and journalled. */
  const traces = async () => JSON.stringify([await runs(), mock.output]);
  return { ...mock, runs, traces };
}

/** A scenario for each of these tools, under the tool's name. */
export const callsOf = (names, more = {}) =>
  Object.fromEntries(names.map((tool) => [`call-${tool}`, [{ mcp: { tool, ...more } }]]));

export const resultsOf = (events) =>
  events.filter(({ type }) => type === "TOOL_CALL_RESULT").map(({ content }) => content);

/** The address of a server that this test has started and stopped. */
export async function stopped() {
  const server = await listening(() => {});
  await server.stop();
  return server;
}

/** The test server over HTTP, in one era only. */
export async function httpServer(era, port = 0) {
  const [notes, requests] = [[], []];
  const create = () =>
    testServer(
      (note) => notes.push(note),
      () => setTimeout(server.stop, 50),
    );
  const endpoint = era === "modern" ? createMcpHandler(create, { legacy: "reject" }) : new Sessions(create, {});
  const handle = toNodeHandler(endpoint);
  const server = await listening((request, response) => {
    requests.push(request);
    handle(request, response);
  }, port);
  onTestFinished(() => endpoint.close());
  return { ...server, url: `${server.url}/mcp`, notes, requests };
}

export const llmEnv = (url, more = {}) => ({
  AGENT_MODE: "llm",
  LLM_URL: url,
  LLM_API_KEY: KEY,
  LLM_MODEL: "test-model",
  ...more,
});

/** aimock's OpenAI-compatible server. It sends five characters a chunk, and wants the key. */
export async function aimock() {
  const model = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 5, auth: { apiKeys: [KEY] } });
  await model.start();
  onTestFinished(() => model.stop());
  return Object.assign(model, { bodies: () => model.getRequests().map(({ body }) => body) });
}

export const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

/** For streams that aimock cannot send. Each reply is a stream's text, or a function of the response. */
export async function scriptedModel(...replies) {
  const seen = { bodies: [], closed: 0 };
  const { url } = await listening(async (request, response) => {
    seen.bodies.push(JSON.parse(Buffer.concat(await request.toArray())));
    response.on("close", () => seen.closed++).setHeader("content-type", "text/event-stream");
    const reply = replies[seen.bodies.length - 1];
    if (typeof reply === "function") reply(response);
    else response.end(reply);
  });
  return Object.assign(seen, { url });
}
