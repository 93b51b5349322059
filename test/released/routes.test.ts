import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ask, mockFor, post, runInput, textOf } from "../support/mock.js";

const readCases = (name) =>
  readFileSync(new URL(`${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const text = expect.any(String);
const get = async (url) => (await fetch(url)).json();

test("a wrong request gets the released status and code", async () => {
  const { url } = await mockFor();
  for (const { method, path, headers, body, status, code } of readCases("refusals")) {
    const response = await fetch(url + path, { method, headers, body });
    const actual = { status: response.status, ...(await response.json()) };
    expect.soft(actual, `${method} ${path} ${body}`).toMatchObject({ status, error: { code, message: text } });
  }
});

test("the lists keep every released name, with its fields", async () => {
  const { url } = await mockFor();
  const lists = {};
  for (const { path, name, fields } of readCases("lists")) {
    lists[path] ??= await get(url + path);
    const entry = (lists[path].tools ?? lists[path]).find((one) => one.name === name);
    expect.soft(Object.keys(entry ?? {}), `${path} ${name}`).toEqual(expect.arrayContaining(fields));
  }
  const number = expect.any(Number);
  const health = { status: "ok", timestamp: text, uptime: number, sessions: 0, version: text };
  expect(await get(`${url}/health`)).toMatchObject(health);
  expect(await (await fetch(`${url}/ui/showSimpleHtml?args={"title":"Pinned"}`)).text()).toContain("Pinned");
  expect(textOf(await ask({ url }, "#help"))).toContain("#drop");
});

test("the journal has the released fields, and can be narrowed and cleared", async () => {
  const mock = await mockFor();
  const events = await ask(mock, "weather #named", { headers: { authorization: "Bearer made-up" } });
  const runs = await get(`${mock.url}/__mock/runs`);
  expect(runs).toMatchObject([
    {
      id: text,
      threadId: "t1",
      runId: "r1",
      route: "agent",
      path: "/agent",
      prompt: "weather",
      request: runInput("weather #named"),
      headers: { "content-type": "application/json", authorization: "[hidden]" },
      scenario: "weather",
      why: text,
      faults: ["named"],
      events,
      status: "finished",
      ending: text,
      warnings: [],
      startedAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT.*Z$/),
      durationMs: expect.any(Number),
    },
  ]);
  expect(mock.runs()).toEqual(runs);
  expect(await get(`${mock.url}/__mock/runs/${runs[0].id}`)).toEqual(runs[0]);
  expect(await get(`${mock.url}/__mock/runs?threadId=t1`)).toEqual(runs);
  expect(await get(`${mock.url}/__mock/runs?threadId=other`)).toEqual([]);
  expect((await fetch(`${mock.url}/__mock/runs`, { method: "DELETE" })).status).toBe(204);
  expect(mock.runs()).toEqual([]);
});

test("a paused run can be stepped, resumed or left", async () => {
  const mock = await mockFor();
  const answer = ask(mock, "Hello #pause=2");
  const control = `${mock.url}/__mock/runs/${(await mock.paused()).id}`;
  const stepped = await (await post(`${control}/step`, "")).json();
  expect([stepped.status, stepped.events.length]).toEqual(["paused", 3]);
  expect((await post(`${control}/resume`, "")).status).toBe(200);
  expect((await answer).at(-1).type).toBe("RUN_FINISHED");
  const late = await post(`${control}/resume`, "");
  expect([late.status, (await late.json()).error.code]).toEqual([409, "not_paused"]);

  const left = await post(`${mock.url}/agent`, runInput("Hello #pause"));
  await left.body.cancel();
  await expect.poll(() => mock.runs().at(-1).status).toBe("aborted");
});

test("/__mock/next steers one run", async () => {
  const mock = await mockFor();
  const next = `${mock.url}/__mock/next`;
  const put = () => post(next, { scenario: "plan", faults: "fail" }, { method: "PUT" });
  const set = await (await put()).json();
  expect(set).toMatchObject({ scenario: "plan", faults: "fail" });
  expect(await get(next)).toEqual(set);
  await ask(mock, "Hello");
  await put();
  expect((await fetch(next, { method: "DELETE" })).status).toBe(204);
  expect(await get(next)).toEqual({});
  await ask(mock, "Hello");
  expect(mock.runs()).toMatchObject([
    { scenario: "plan", faults: ["fail"], status: "failed" },
    { scenario: "default", faults: [], status: "finished" },
  ]);
});
