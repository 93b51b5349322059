import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { mcpEndpoint } from "../../src/features/mcp/http.js";
import type { SessionLimits } from "../../src/features/mcp/sessions.js";
import { listening } from "../support/listening.js";
import { mockFor } from "../support/mock.js";
import { connect } from "./clients.js";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

/** The endpoint alone, because the real limits are 30 minutes and 1,000 sessions. */
function withLimits(limits: SessionLimits) {
  const mcp = mcpEndpoint({ fixtures: () => new Map(), version: "0.0.0", ...limits });
  onTestFinished(() => mcp.close());
  return listening(
    express()
      .all("/mcp", mcp.handle)
      .get("/health", (_, response) => void response.json({ sessions: mcp.sessions })),
  );
}

async function start(limits?: SessionLimits) {
  const url = (await (limits ? withLimits(limits) : mockFor())).url;
  const send = (method: string, session?: string, body?: string, signal?: AbortSignal) => {
    const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
    return fetch(`${url}/mcp`, {
      method,
      body,
      signal,
      headers: { ...headers, ...(session && { "mcp-session-id": session }) },
    });
  };
  const post = (method: string, session?: string, params?: object) =>
    send("POST", session, JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  return {
    url,
    send,
    post,
    begin: async () => (await post("initialize", undefined, HELLO)).headers.get("mcp-session-id") ?? "none",
    sessions: async () => (await (await fetch(`${url}/health`)).json()).sessions,
  };
}

test("a session is counted until DELETE ends it, and is then stale", async () => {
  const { send, post, begin, sessions } = await start();
  const id = await begin();
  expect(await sessions()).toBe(1);
  expect(await (await post("tools/list", id)).text()).toContain("showSimpleHtml");
  const stream = await send("GET", id);
  expect(stream.headers.get("content-type")).toBe("text/event-stream");

  expect((await send("DELETE", id)).status).toBe(200);
  expect(await stream.text()).not.toContain("data:");
  expect(await sessions()).toBe(0);
  const stale = await post("tools/list", id);
  expect([stale.status, (await stale.json()).error.code]).toEqual([404, -32001]);
});

test("a client of the current revision makes no session", async () => {
  const { url, sessions } = await start();
  const client = await connect(url);
  await client.listTools();
  expect(await sessions()).toBe(0);
  await client.close();
});

test("an idle session expires, but not while its stream is open", async () => {
  const { send, post, begin, sessions } = await start({ idleMs: 300 });
  const leave = new AbortController();
  let open;
  let stream;
  // On a busy machine a session may expire before its stream opens.
  do {
    open = await begin();
    stream = await send("GET", open, undefined, leave.signal);
  } while (stream.status === 404);
  const idle = await begin();
  await expect.poll(sessions).toBe(1);
  expect([stream.status, (await post("ping", idle)).status, (await post("ping", open)).status]).toEqual([
    200, 404, 200,
  ]);
  leave.abort();
  await expect.poll(sessions).toBe(0);
});

test("past the limit, the session that was used longest ago ends", async () => {
  const { post, begin, sessions } = await start({ maxSessions: 2 });
  const [first, second] = [await begin(), await begin()];
  await post("ping", first);
  await begin();
  expect(await sessions()).toBe(2);
  expect([(await post("ping", first)).status, (await post("ping", second)).status]).toEqual([200, 404]);
});

test("a request without a session, or without JSON, is refused and leaves no session", async () => {
  const { send, post, sessions } = await start();
  for (const response of [await post("tools/list"), await send("GET"), await send("DELETE")]) {
    expect([response.status, (await response.json()).jsonrpc]).toEqual([400, "2.0"]);
  }
  expect((await (await send("POST", undefined, "{")).json()).error.code).toBe(-32700);
  expect(await sessions()).toBe(0);
});

test("/tools lists names and descriptions, and the demo says that it is canned", async () => {
  const { url } = await start();
  const { tools } = await (await fetch(`${url}/tools`)).json();
  for (const name of ["parse_spec", "generate_tests", "execute_tests", "detect_and_heal", "get_status"]) {
    expect(tools).toContainEqual({ name, description: expect.stringContaining("canned") });
  }
});

test.each([
  ["/ui/showSimpleHtm", 404, "showSimpleHtml"],
  ["/ui/showSimpleHtml?args={", 400, "args must be JSON"],
  ['/ui/showSimpleHtml?args={"title":1}', 400, "title must be a string"],
])("%s is refused with a reason", async (path, status, reason) => {
  const response = await fetch((await start()).url + path);
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(reason)]);
});
