import { expect, test } from "vitest";
import { clientFor, runClient } from "../support/client.js";
import { ANSWER, ask, eventsOf, mockFor, parseEvents, post, runInput, textOf } from "../support/mock.js";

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
