import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { startServer } from "../../src/library/start.js";
import { listening } from "../support/listening.js";
import { eventsOf, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";
import { BASE, jsonOf, MODES } from "./modes.js";

test.each(["", "/v2/assistant", "/agent"])("the server has the runtime under %j, in both modes", async (prefix) => {
  const { url } = await mockFor();
  for (const [threadId, mode] of Object.entries(MODES)) {
    const runtime = mode(fetch, url + prefix);
    expect((await jsonOf(runtime.info())).agents).toHaveProperty("default");
    await eventsOf(runtime.agent("run", runInput("Hi", { threadId })));
    expect(typesOf(await eventsOf(runtime.agent("connect", { threadId })))).toContain("RUN_FINISHED");
  }
});

test.each(["/v1/agent/travel/run", "/api/threads/7/messages", "/api/info"])(
  "a run that is sent to another backend's %s is still answered",
  async (path) => {
    const { url } = await mockFor();
    const events = await eventsOf(post(url + path, runInput("Hi", { method: "info" })));
    expect([events[0].input, events.at(-1).type]).toEqual([undefined, "RUN_FINISHED"]);
  },
);

test("a stub beats the runtime's route, unless its condition fails", async () => {
  const routes = { [`GET ${BASE}/info`]: { if: { "query.down": "yes" }, status: 503 } };
  const { url } = await mockFor({ routes });
  expect((await fetch(`${url}${BASE}/info?down=yes`)).status).toBe(503);
  expect((await fetch(`${url}${BASE}/info`)).status).toBe(200);
});

const resource = (httpMethod, path) => ({ method: "resource/request", params: { httpMethod, path } });

test.each([
  ["", { method: "agent/runs" }, 400, 'Did you mean "agent/run"'],
  ["", { method: "agent/stop", params: { agentId: "default" } }, 400, "params.threadId"],
  ["", { method: "agent/run", params: { agentId: "default" } }, 400, "The body is empty"],
  ["", resource("GET", "/memories"), 404, "GET /threads"],
  ["", resource("PUT", "/threads/t1"), 405, "Use PATCH or DELETE"],
  ["", resource("GET", "/threads?limit=many"), 400, "limit"],
  ["/info", {}, 405, "Use GET"],
  ["/agent/default/walk", {}, 404, "POST /agent/:agentId/run"],
  ["/agent/default/connect", {}, 400, "threadId"],
  ["/agent/default/stop/t1", { runId: 7 }, 400, "runId"],
  ["/transcribe", { audio: "%%%", mimeType: "audio/webm" }, 400, "not base64"],
])("POST %j with %j is refused with %i, and the message has %j", async (path, body, status, words) => {
  const { url } = await mockFor();
  const response = await post(url + BASE + path, body);
  expect(await response.json()).toEqual({ error: expect.any(String), message: expect.stringContaining(words) });
  expect(response.status).toBe(status);
});

test("a form without audio is refused", async () => {
  const mock = await mockFor();
  const response = await fetch(`${mock.url}${BASE}/transcribe`, { method: "POST", body: new FormData() });
  expect((await response.json()).message).toContain('no file "audio"');
  expect(mock.requests()).toMatchObject([{ status: 400 }]);
});

test.each([
  ["GET", "/api/copilotkit/info", true],
  ["POST", "/copilotkit", true],
  ["GET", "/teams/red/chat/threads", true],
  ["POST", "/any/agent/default/connect", true],
  ["GET", "/info", false],
  ["GET", "/api/threads", false],
  ["DELETE", "/api/threads/7", false],
  ["POST", "/api/transcribe", false],
  ["POST", "/jobs/agent/7/run", false],
  ["GET", "/files/report/info", false],
  ["GET", "/docs/copilotkit", false],
])("inside an app, is %s %s the mock's? %s", async (method, path, isMocks) => {
  const mock = mockMiddleware({ responses: [], logLevel: "silent", paths: ["/teams/:team/chat", "/files/*"] });
  onTestFinished(() => mock.close());
  const { url } = await listening(express().use(mock, (_, response) => response.status(418).end()));
  expect((await fetch(url + path, { method })).status !== 418).toBe(isMocks);
});

test.each([
  [{ method: "info" }, true],
  [{ method: "agent/connect", params: { agentId: "any" } }, true],
  [{ method: "transcribe", body: { audio: "AAAA", mimeType: "audio/webm" } }, true],
  [{ method: "info", jsonrpc: "2.0" }, false],
  [{ method: "info", params: { user: 7 } }, false],
  [{ method: "card" }, false],
])("from a page, is %j on any path the mock's? %s", async (body, isMocks) => {
  const { mock, router } = await startServer({ responses: [] });
  onTestFinished(() => mock.close());
  expect(router.claims({ method: "POST", path: "/rpc", body: JSON.stringify(body) })).toBe(isMocks);
});

test("a prefix's own :name parts are values, in both modes", async () => {
  const scenarios = { hi: "{{params.tenant}} {{params.agentId}}" };
  const { url } = await mockFor({ paths: ["/t/:tenant/chat"], scenarios });
  for (const [threadId, mode] of Object.entries(MODES)) {
    const events = await eventsOf(mode(fetch, `${url}/t/acme/chat`).agent("run", runInput("hi", { threadId })));
    expect(textOf(events)).toBe("acme default");
  }
});
