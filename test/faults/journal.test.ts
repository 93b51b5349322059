import { request } from "node:http";
import { expect, test } from "vitest";
import { JOURNAL_LIMITS } from "../../src/core/engine/journal.js";
import { clientFor, runClient } from "../support/client.js";
import { ANSWER, ask, eventsOf, mockFor, parseEvents, post, runInput, textOf } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { watchTimers } from "../support/timers.js";

const get = async (url) => (await fetch(url)).json();

test("the journal has what was asked, what was chosen and why, what was sent and how it ended", async () => {
  const mock = await mockFor();
  const events = await ask(mock, "The weather #multiline");
  await eventsOf(post(mock.url + ANSWER, { q: "error" }));
  const runs = await get(`${mock.url}/__mock/runs`);
  expect(runs).toMatchObject([
    { route: "agent", prompt: "The weather", scenario: "weather", why: 'keyword "weather"', faults: ["multiline"] },
    { route: "answer", scenario: "error", status: "failed" },
  ]);
  expect(runs[0]).toMatchObject({ status: "finished", request: runInput("The weather #multiline"), events });
  expect(await get(`${mock.url}/__mock/runs?threadId=t1`)).toEqual([runs[0]]);
  expect(await get(`${mock.url}/__mock/runs/${runs[1].id}`)).toEqual(runs[1]);
  await fetch(`${mock.url}/__mock/runs`, { method: "DELETE" });
  expect(await get(`${mock.url}/__mock/runs`)).toEqual([]);
});

test("#pause holds a run, which the control routes step and resume", async () => {
  const { url } = await mockFor();
  const response = await post(`${url}/agent`, runInput("#markdown #pause=3"));
  let text = "";
  const reading = response.body.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(part) {
        text += part;
      },
    }),
  );
  const [{ id, status }] = await get(`${url}/__mock/runs`);
  const control = (action) => post(`${url}/__mock/runs/${id}/${action}`, "");
  expect(status).toBe("paused");
  await expect.poll(() => parseEvents(text).length).toBe(3);
  expect(await (await control("step")).json()).toMatchObject({ status: "paused", events: { length: 4 } });
  await expect.poll(() => parseEvents(text).length).toBe(4);
  await control("resume");
  await reading;
  expect(parseEvents(text).at(-1).type).toBe("RUN_FINISHED");
  expect((await control("resume")).status).toBe(409);
  expect((await post(`${url}/__mock/runs/nothing/step`, "")).status).toBe(404);
});

test("#markdown #pause stops inside a code fence, and the client then gets the whole answer", async () => {
  const mock = await mockFor();
  const running = runClient(clientFor(`${mock.url}/agent`, "#markdown #pause"));
  const run = await mock.paused();
  expect(textOf(run.events).match(/^ *```/gm).length % 2).toBe(1);
  await run.resume();
  expect(textOf((await running).events)).toBe(textOf(await ask(mock, "#markdown")));
});

test("a Stop button shows as aborted", async () => {
  const mock = await mockFor();
  const agent = clientFor(`${mock.url}/agent`, "Hi #pause");
  const running = runClient(agent);
  await mock.paused();
  agent.abortRun();
  await running;
  await expect.poll(() => mock.runs()[0].status).toBe("aborted");
});

test("the override is for the next good request only, and can be taken back", async () => {
  const mock = await mockFor();
  const put = (body) => post(`${mock.url}/__mock/next`, body, { method: "PUT" });
  await put({ scenario: "weather", faults: "tiny" });
  await post(`${mock.url}/agent`, "{");
  await post(`${mock.url}/agent?faults=nonsense`, runInput("Hi"));
  await ask(mock, "Hi");
  await ask(mock, "Hi");
  await put({ faults: ["cut"] });
  await fetch(`${mock.url}/__mock/next`, { method: "DELETE" });
  await ask(mock, "Hi");
  expect(mock.runs().map(({ scenario, faults }) => `${scenario} ${faults}`)).toEqual([
    "weather tiny",
    "default ",
    "default ",
  ]);
  for (const [body, message] of [
    [{ scenario: "wether" }, '"weather"'],
    [{ faults: "http=1" }, "http=500"],
    [{ fault: "cut" }, '"faults"'],
  ]) {
    const response = await put(body);
    expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(message)]);
  }
});

test("1,000 paused runs whose clients leave are all freed, and the journal says what it dropped", async () => {
  const mock = await mockFor({ scenarios: { default: "One two three four." } });
  const timers = watchTimers();
  const clients = [];
  while (clients.length < 1000) {
    const outgoing = request(`${mock.url}/agent`, { method: "POST", agent: false }).on("error", () => {});
    clients.push(outgoing.end(JSON.stringify(runInput("#pause"))));
    await mock.paused({ timeout: 30_000 });
  }
  expect(mock.runs().filter(({ status }) => status === "paused")).toHaveLength(1000);
  for (const client of clients) client.destroy();
  await expect.poll(() => [...new Set(mock.runs().map(({ status }) => status))]).toEqual(["aborted"]);
  expect(mock.runs()).toHaveLength(JOURNAL_LIMITS.runs);
  expect(mock.runs()[0].truncated).toEqual(["500 earlier runs were dropped to make room."]);
  expect(timers.pending()).toBe(0);
});

test("the journal is bounded in bytes, and says what it cut", async () => {
  const echo = (length) => ({ steps: Array.from({ length }, () => ({ custom: "blob", value: "{{body.blob}}" })) });
  const mock = await mockFor({ scenarios: { three: echo(3), five: echo(5) } });
  const send = (prompt, size) => raw(`${mock.url}/agent`, { body: runInput(prompt, { blob: "x".repeat(size) }) });
  expect(parseEvents((await send("five", 1.1e6)).text)).toHaveLength(7);
  expect(mock.runs()).toMatchObject([{ request: null, events: { length: 4 }, truncated: { length: 2 } }]);
  for (let count = 0; count < 12; count++) await send("three", 9e5);
  expect(JSON.stringify(mock.runs()).length).toBeLessThan(JOURNAL_LIMITS.total);
  expect(mock.runs()[0].truncated[0]).toMatch(/earlier runs were dropped/);
});
