import { expect, test } from "vitest";
import { ask, eventsOf, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";

const ECHO = { scenarios: { default: "You said: {{prompt}}" } };
const IMAGE = { type: "image", source: { type: "data", mimeType: "image/png", value: "AAAA" } };

test("the agent route echoes the ids, and sends text as start, content and end", async () => {
  const events = await ask(await mockFor(ECHO), "Hi");
  expect(typesOf(events).join(" ")).toMatch(
    /^RUN_STARTED TEXT_MESSAGE_START (TEXT_MESSAGE_CONTENT ){3}TEXT_MESSAGE_END RUN_FINISHED$/,
  );
  expect(events[0]).toMatchObject({ threadId: "t1", runId: "r1", protocolVersion: "1.0" });
  expect(events.at(-1)).toMatchObject({ threadId: "t1", runId: "r1", outcome: { type: "success" } });
});

test.each(["/", "/api/copilotkit/chat"])("a POST with messages to %s is the agent route", async (path) => {
  const { url } = await mockFor(ECHO);
  expect(textOf(await eventsOf(post(url + path, runInput("Hi"))))).toBe("You said: Hi");
});

test("snake-case ids are understood, and missing ones are made up with a warning", async () => {
  const mock = await mockFor();
  const [snake] = await eventsOf(post(`${mock.url}/agent`, { thread_id: "a", run_id: "b", messages: [] }));
  const [bare] = await eventsOf(post(`${mock.url}/agent`, { messages: [] }));
  expect(snake).toMatchObject({ threadId: "a", runId: "b" });
  expect(bare).toMatchObject({ threadId: expect.stringMatching(/./), runId: expect.stringMatching(/./) });
  expect(mock.runs().map(({ warnings }) => warnings.length)).toEqual([0, 2]);
  expect(mock.runs()[1].warnings[0]).toContain("A real backend may refuse");
});

test("the text parts of a list are the prompt", async () => {
  const content = [{ type: "text", text: "one" }, IMAGE, { type: "text", text: "two" }];
  expect(textOf(await ask(await mockFor(ECHO), content))).toBe("You said: one\ntwo");
});

test("an image alone gets the default scenario, not the previous question's", async () => {
  const mock = await mockFor();
  const messages = [
    { id: "1", role: "user", content: "weather" },
    { id: "2", role: "assistant", content: "Sunny." },
    { id: "3", role: "user", content: [IMAGE] },
  ];
  await eventsOf(post(`${mock.url}/agent`, runInput("", { messages })));
  expect(mock.runs()[0].scenario).toBe("default");
});

test("only a 1.0 client is told which tool calls are pending", async () => {
  const mock = await mockFor();
  const old = await eventsOf(post(`${mock.url}/agent`, runInput("#confirm", { protocolVersion: undefined })));
  expect(old.at(-1)).not.toHaveProperty("outcome");
  expect((await ask(mock, "#confirm")).at(-1).outcome.pendingToolCallIds).toHaveLength(1);
});

test("/health says how the mock is", async () => {
  expect(await (await fetch(`${(await mockFor()).url}/health`)).json()).toEqual({
    status: "ok",
    timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
    uptime: expect.any(Number),
    sessions: 0,
    version: expect.stringMatching(/^\d+\.\d+\.\d+/),
  });
});
