import { describe, expect, test } from "vitest";
import { startMock } from "../../src/index.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { mockFor, post } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { testStubsAndSteering } from "./same-everywhere.js";
import { IN_NODE } from "./ways-in.js";

describe.each(Object.entries(IN_NODE))("on the %s", (_, create) => {
  testStubsAndSteering(create);

  test("a page on another origin can call a stub and read its headers, unless no-cors is asked for", async () => {
    const { fetch } = await create({ routes: { "DELETE /api/x": { headers: { "X-Total": 3 } } } });
    const origin = "https://app.example";
    const preflight = await fetch("/api/x", {
      method: "OPTIONS",
      headers: { origin, "access-control-request-method": "DELETE" },
    });
    expect(preflight.headers.get("access-control-allow-methods")).toContain("DELETE");
    const { headers } = await fetch("/api/x", { method: "DELETE", headers: { origin } });
    expect([headers.get("access-control-allow-origin"), headers.get("x-total")]).toEqual([origin, "3"]);
    expect(headers.get("access-control-expose-headers")).toContain("x-total");
    const shut = await fetch("/api/x?faults=no-cors", { method: "DELETE", headers: { origin } });
    expect([...shut.headers.keys()].filter((name) => name.startsWith("access-control"))).toEqual([]);
  });
});

test.each([
  [{ "FETCH /a": {} }, "must begin with a method"],
  [{ "GET https://api.example/a": {} }, "with no host"],
  [{ "GET /a?b=1": {} }, "cannot have a query"],
  [{ "GET /__mock/runs": {} }, "outside /__mock"],
  [{ "GET /a/:x": {}, "GET /a/:y/": {} }, 'takes the same requests as "GET /a/:x"'],
  [{ "GET /a": { jsn: 1 } }, 'Did you mean "json"'],
  [{ "GET /a": { json: 1, text: "" } }, "not both"],
  [{ "GET /a": { status: 204, json: 1 } }, "no body"],
  [{ "GET /a": [{ status: 99 }] }, "[0].status must be a status from 200 to 599, but is 99"],
  [{ "GET /a": { headers: { "Content-Length": 1 } } }, "Content-Length"],
])("the stubs %j are refused", async (routes, message) => {
  await expect(startMock({ routes })).rejects.toThrow(message);
});

test("the requests are at a guarded control route, keep the latest 500, and go with the journal", async () => {
  const mock = await mockFor({ routes: { "GET /n/:n": {} } });
  for (let n = 0; n < 502; n++) await fetch(`${mock.url}/n/${n}`);
  const listed = await (await fetch(`${mock.url}/__mock/requests`)).json();
  expect([listed.length, listed[0].path, listed]).toEqual([500, "/n/2", mock.requests()]);
  expect((await raw(`${mock.url}/__mock/requests`, { headers: { origin: "https://other.example" } })).status).toBe(403);
  await fetch(`${mock.url}/__mock/runs`, { method: "DELETE" });
  expect(mock.requests()).toEqual([]);
});

test.each([
  [{ operationName: "generateCopilotResponse", query: "mutation" }, "runtimeUrl"],
  [{ q: "Hello" }, "/orgs/:orgId/agents/:agentId/answer"],
  [{ input: { messages: [] } }, '"messages" is inside "input"'],
])("the nearly right body %j is told what to change", async (body, advice) => {
  const { url } = await mockFor();
  expect((await (await post(`${url}/chat`, body)).json()).error.message).toContain(advice);
});

test("EventSource is told what to use instead", async () => {
  const response = await fetch(`${(await mockFor()).url}/agent`, { headers: { accept: "text/event-stream" } });
  expect([response.status, (await response.json()).error.message]).toEqual([405, expect.stringContaining("HttpAgent")]);
});

test("check warns of a stub that can never answer, and lists every field beside an unknown one", async () => {
  const never = "routes:\n  GET /a/{id}: {}\n  GET /b/:team-id: {}\n  GET /c: [{ text: one }, { text: two }]";
  const cwd = folderOf({ "never.yaml": never, "slow.yaml": "routes:\n  GET /d: { latency: 1 }" });
  const { stdout } = await cli(["check", "."], { cwd });
  for (const part of [
    /never.yaml:2.*write :id/,
    /never.yaml:3.*:team_id/,
    /never.yaml:4.*"sequence:"/,
    /latency.*delay, if/,
  ])
    expect(stdout).toMatch(part);
});
