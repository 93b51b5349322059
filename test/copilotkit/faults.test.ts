import { expect, test } from "vitest";
import { clientFor, runClient } from "../support/client.js";
import { eventsOf, mockFor, runInput, textOf } from "../support/mock.js";
import { BASE, jsonOf, MODES, reading } from "./modes.js";
import { problemsIn } from "./same-everywhere.js";

const TEXT = "Olá, this is the whole answer.";

async function start() {
  const mock = await mockFor({ scenarios: { hello: TEXT } });
  return { mock, runtime: MODES.REST(fetch, mock.url + BASE) };
}

test.each([
  ["split", "RUN_FINISHED"],
  ["crlf #multiline #comments", "RUN_FINISHED"],
  ["chunks", "RUN_FINISHED"],
  ["no-start", "RUN_FINISHED"],
  ["after-end", "RUN_FINISHED"],
  ["done", "RUN_FINISHED"],
  ["cut", "RUN_ERROR"],
  ["drop", "RUN_ERROR"],
  ["fail", "RUN_ERROR"],
])("after #%s, the history is legal and ends with %s, and the thread is free", async (faults, last) => {
  const { mock, runtime } = await start();
  await (await runtime.agent("run", runInput(`hello #${faults}`))).text().catch(() => {});
  expect(mock.runs()[0].faults.length).toBe(faults.split(" ").length);
  const history = await eventsOf(runtime.agent("connect", { threadId: "t1" }));
  expect([problemsIn(history), history.at(-1).type]).toEqual([[], last]);
  expect(TEXT.startsWith(textOf(history)) && textOf(history)).toMatch(last === "RUN_ERROR" ? /^Olá/ : TEXT);
  expect(textOf(await eventsOf(runtime.agent("run", runInput("hello"))))).toBe(TEXT);
});

test.each([
  "hello #pause=0",
  "hello #chunks #pause",
  "#reasoning #pause=REASONING_MESSAGE_CONTENT",
  "#subagents #pause=SUBAGENT_STARTED",
  "#plan #pause=STEP_STARTED",
  "hello #wait=1m",
  "hello #stall=1m",
  "#long #split",
])("the AG-UI client accepts the end that Stop gives to %j", async (prompt) => {
  const { mock, runtime } = await start();
  const agent = clientFor(`${mock.url}${BASE}/agent/default/run`, prompt, { threadId: "t1" });
  const running = runClient(agent);
  await expect.poll(() => mock.runs()).toHaveLength(1);
  expect(await jsonOf(runtime.stop("t1"))).toMatchObject({ stopped: true });
  const { events, error, warnings } = await running;
  expect([error, warnings, events.at(-1).outcome]).toEqual([undefined, [], { type: "cancelled" }]);
  expect(mock.runs()[0].status).toBe("aborted");
});

test("Stop gives a 0.0.x client no outcome, and ends the stream of a page that has connected", async () => {
  const { mock, runtime } = await start();
  const first = reading(await runtime.agent("run", runInput("hello #pause", { protocolVersion: undefined })));
  await mock.paused();
  const second = reading(await runtime.agent("connect", { threadId: "t1" }));
  await runtime.stop("t1");
  const [asked, connected] = await Promise.all([first.done, second.done]);
  expect(asked.at(-1)).toEqual({ type: "RUN_FINISHED", threadId: "t1", runId: "r1" });
  expect([textOf(connected), connected.at(-1)]).toEqual([textOf(asked), asked.at(-1)]);
});
