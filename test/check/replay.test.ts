import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatRecording } from "../../src/core/recordings/format.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { ROOT } from "../support/files.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";
import {
  call,
  clientReading,
  custom,
  FINISH,
  interrupted,
  jsonl,
  run,
  START,
  say,
  sse,
  withoutIds,
} from "./streams.js";

const SAMPLE = readFileSync(join(ROOT, "test/check/samples/version-1.jsonl"), "utf8");
const replaying = (events, options = {}) => mockFor({ scenarios: { "tape.jsonl": jsonl(events) }, ...options });
const ours = (prompt, text, more = {}) =>
  formatRecording({ route: "agent", prompt, events: run(say("m", text)), ...more });
const EPOCH = Date.UTC(2025, 0, 1);
const scheduleOf = (events) => events.map(({ timestamp }) => timestamp - EPOCH);

test("a recording of format version 1 is picked by its prompt, and keeps its pace through an interrupt", async () => {
  const mock = await mockFor({ scenarios: { "a.jsonl": SAMPLE }, seed: 1, speed: 10 });
  const runs = await converse(clientFor(`${mock.url}/agent`, " close MY account"));
  expect(runs.map(({ events }) => textOf(events))).toEqual(["Are you sure?", "It is closed."]);
  expect(mock.runs().map(({ events }) => scheduleOf(events))).toEqual([
    [30, 34, 40],
    [12, 62, 63],
  ]);
});

test("replay gives the client the same messages, under the request's ids and fresh ones", async () => {
  const events = run(
    say("1", "1", " more"),
    call("c", "find", { id: "1" }, { id: "1" }),
    custom("rated", { messageId: "1", id: "1" }),
  );
  const mock = await replaying(events);
  const [direct, replayed] = [
    clientReading(sse(events)),
    clientFor(`${mock.url}/agent`, "Hello", { headers: { "x-mock-scenario": "tape" } }),
  ];
  for (const agent of [direct, replayed]) expect((await runClient(agent)).error).toBeUndefined();
  expect(withoutIds(replayed.messages)).toEqual(withoutIds(direct.messages));

  const [first, second] = [await ask(mock, "tape"), await ask(mock, "tape")];
  expect([first[0], first.at(-1)]).toMatchObject([
    { threadId: "t1", runId: "r1" },
    { threadId: "t1", runId: "r1" },
  ]);
  expect(new Set(["1", first[1].messageId, second[1].messageId]).size).toBe(3);
  expect(first.at(-2).value).toEqual({ messageId: first[1].messageId, id: "1" });
});

test("another mock goes on where one stopped, and a later run names earlier things as they were named", async () => {
  const activity = { messageId: "a", activityType: "plan" };
  const events = [
    START,
    { type: "ACTIVITY_SNAPSHOT", ...activity, content: { done: 0 } },
    ...call("c", "refund", {}),
    interrupted("i"),
    ...run(
      { type: "ACTIVITY_DELTA", ...activity, patch: [{ op: "replace", path: "/done", value: 1 }] },
      call("c", "refund", {}, "ok").at(-1),
    ),
  ];
  const agent = clientFor(`${(await replaying(events)).url}/agent`, "tape");
  const [{ id }] = (await runClient(agent)).events.at(-1).outcome.interrupts;
  agent.url = `${(await replaying(events)).url}/agent`;
  await runClient(agent, { resume: [{ interruptId: id, status: "resolved" }] });
  const [, plan, asking, result] = agent.messages;
  expect(plan.content).toEqual({ done: 1 });
  expect(result.toolCallId).toBe(asking.toolCalls[0].id);
});

test("a backend that gives every call one id is still replayed in order", async () => {
  const mock = await replaying([
    ...run(call("0", "first", {})),
    ...run(call("0", "second", {})),
    ...run(say("m", "Done")),
  ]);
  const runs = await converse(clientFor(`${mock.url}/agent`, "tape"));
  expect(runs.map(({ events }) => events[1].toolCallName ?? textOf(events))).toEqual(["first", "second", "Done"]);
});

test("runs that wait for nothing stay in one stream", async () => {
  expect(textOf(await ask(await replaying([...run(say("a", "One")), ...run(say("b", "Two"))]), "tape"))).toBe("OneTwo");
});

test("a recorded snapshot and input keep the thread's history, and the question above its answer", async () => {
  const asked = [
    { id: "u0", role: "user", content: "Long ago" },
    { id: "u1", role: "user", content: "Again" },
  ];
  const snapshot = { type: "MESSAGES_SNAPSHOT", messages: [...asked, { id: "m", role: "assistant", content: "Yes" }] };
  const events = [
    { ...START, input: { threadId: "t", runId: "r", messages: asked } },
    ...say("m", "Yes"),
    snapshot,
    FINISH,
  ];
  const mock = await mockFor({
    scenarios: { "a.jsonl": ours("Again", "", { events }), "b.jsonl": ours("First", "One") },
  });
  const agent = clientFor(`${mock.url}/agent`, "First");
  await runClient(agent);
  agent.addMessage({ id: "next", role: "user", content: "Again" });
  await runClient(agent);
  expect(agent.messages.map(({ content }) => content)).toEqual(["First", "One", "Again", "Yes"]);
});

test("a recorded prompt beats a keyword, on its own route, and the latest take of that turn wins", async () => {
  const prompt = "Why this error?";
  const scenarios = {
    "why.jsonl": ours(prompt, "old", { turn: 1 }),
    "why-9.jsonl": ours(prompt, "newer", { turn: 1 }),
    "why-10.jsonl": ours(prompt, "newest", { turn: 1 }),
    "why-11.jsonl": ours(prompt, "later turn", { turn: 2 }),
  };
  const mock = await mockFor({ scenarios });
  expect(textOf(await ask(mock, prompt))).toBe("newest");
  expect(typesOf(await ask(mock, `${prompt} And why?`))).toContain("RUN_ERROR");
  expect(typesOf(await eventsOf(post(mock.url + ANSWER, { q: prompt })))).toContain("RUN_ERROR");
});

test.each([
  ["/agent", runInput("The weather")],
  [ANSWER, { q: "Hello" }],
  [FOLLOW_UP, { q: "Hello", conversationId: "t1" }],
])("a run from the journal replays on %s", async (path, body) => {
  const source = await mockFor();
  const sent = await eventsOf(post(source.url + path, body));
  const mock = await mockFor({ scenarios: { "saved.jsonl": formatRecording(source.runs()[0]) } });
  const again = await eventsOf(post(mock.url + path, body));
  const content = (events) => withoutIds(events.map((event) => ({ ...event, timestamp: 0 })));
  expect(content(again)).toEqual(content(sent));
  expect(mock.runs()[0]).toMatchObject({ scenario: "saved", threadId: again[0].threadId });
});

test("a journal run with a broken frame replays that frame", async () => {
  const source = await mockFor();
  await (await post(`${source.url}/agent`, runInput("Hi #bad-json"))).text();
  const mock = await mockFor({ scenarios: { "saved.jsonl": formatRecording(source.runs()[0]) } });
  const { data } = source.runs()[0].events.find(({ type }) => type === "(not JSON)");
  expect(await (await post(`${mock.url}/agent`, runInput("Hi"))).text()).toContain(`data: ${data}\n\n`);
});

test("a seed gives the same bytes, and faults work on a recording", async () => {
  const mock = await replaying(run(say("m", "a", "b", "c", "d")), { seed: 7 });
  const bytes = async () => (await post(`${mock.url}/agent`, runInput("tape"))).text();
  expect(await bytes()).toBe(await bytes());
  const failed = await ask(mock, "tape #fail");
  expect([textOf(failed), failed.at(-1).type]).toEqual(["ab", "RUN_ERROR"]);
});

test.each([
  ["in seconds", [1_767_225_600, undefined, 1_767_225_602], [0, 0, 20]],
  ["in microseconds", [1_767_225_600e6, 1_767_225_601e6, 1_767_225_602e6], [0, 10, 20]],
  ["from clocks that disagree", [0, 1_767_225_600_000, 5], [0, 0, 0]],
  ["that are missing", [], [0, 0, 1]],
])("timestamps %s give a sensible pace", async (_, times, schedule) => {
  const events = run(custom("a", 1)).map((event, index) => ({ ...event, timestamp: times[index] }));
  expect(scheduleOf(await ask(await replaying(events, { seed: 1, speed: 100 }), "tape"))).toEqual(schedule);
});
