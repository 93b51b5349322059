import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { BASE, jsonOf, MODES } from "../copilotkit/modes.js";
import { cli } from "../support/cli.js";
import { runClient } from "../support/client.js";
import { folderOf } from "../support/files.js";
import { ask, eventsOf, FOLLOW_UP, mockFor, post, runInput, textOf } from "../support/mock.js";

const threads = {
  rome: { name: "Rome", age: "2d", turns: ["weather in Rome", { prompt: "Thanks", answer: "**Any** time." }] },
  saga: { name: "Saga", age: "1h", turns: [{ prompt: "Hello", times: 50 }] },
  trip: { turns: ["#wizard", "Oslo"] },
  refund: { age: "5m", turns: ["#approval"] },
};
const idsOf = (list) => list.map(({ id }) => id);

test.each([
  ["a server", mockFor],
  ["the browser build", createMock],
])("%s lists declared threads by age, and plays one when it is read", async (_, create) => {
  const mock = await create({ threads });
  const listed = await mock.threads();
  expect(idsOf(listed)).toEqual(["trip", "refund", "saga", "rome"]);
  expect(Date.parse(listed[0].updatedAt) - Date.parse(listed[3].updatedAt)).toBe(2 * 24 * 3_600_000);
  const { name, messages } = await mock.thread("rome");
  expect([name, messages.at(-1).content, messages.some(({ role }) => role === "tool")]).toEqual([
    "Rome",
    "**Any** time.",
    true,
  ]);
  expect([(await mock.thread("saga")).messages.length, await mock.thread("none"), mock.runs()]).toEqual([
    100,
    undefined,
    [],
  ]);
});

test("a dialogue goes on from a declared thread, on the agent route and as a conversationId", async () => {
  const mock = await mockFor({ threads });
  const initialMessages = [...(await mock.thread("trip")).messages, { id: "u", role: "user", content: "June" }];
  const { events } = await runClient(new HttpAgent({ url: `${mock.url}/agent`, threadId: "trip", initialMessages }));
  expect(textOf(events)).toBe("How many of you are travelling?");
  mock.reset();
  await eventsOf(post(mock.url + FOLLOW_UP, { q: "July", conversationId: "trip" }));
  expect(textOf(await eventsOf(post(mock.url + FOLLOW_UP, { q: "3", conversationId: "trip" })))).toContain(
    "**Oslo**, July, for 3",
  );
});

test.each(Object.keys(MODES))(
  "in %s mode, CopilotKit lists, replays, resumes and deletes declared threads",
  async (mode) => {
    const mock = await mockFor({ threads });
    const runtime = MODES[mode](fetch, mock.url + BASE);
    const listed = async () => idsOf((await jsonOf(runtime.resource("GET", "/threads"))).threads);
    await ask(mock, "On another route");
    const [{ id }] = (await eventsOf(runtime.agent("connect", { threadId: "refund" }))).at(-1).outcome.interrupts;
    const resume = [{ interruptId: id, status: "resolved", payload: { approved: true } }];
    const { messages } = await mock.thread("refund");
    expect(
      textOf(await eventsOf(runtime.agent("run", runInput("", { threadId: "refund", messages, resume })))),
    ).toContain("Approved");
    expect((await jsonOf(runtime.resource("GET", "/threads/saga/messages"))).messages).toHaveLength(100);
    await runtime.resource("DELETE", "/threads/saga");
    expect([await listed(), mock.runs().flatMap(({ problems }) => problems)]).toEqual([["refund", "trip", "rome"], []]);
    mock.reset();
    expect(await listed()).toHaveLength(4);
  },
);

test("a page of threads skips none when an earlier one is deleted", async () => {
  const runtime = MODES.REST(fetch, (await mockFor({ threads })).url + BASE);
  const { nextCursor } = await jsonOf(runtime.resource("GET", "/threads?limit=2"));
  await runtime.resource("DELETE", "/threads/trip");
  expect(idsOf((await jsonOf(runtime.resource("GET", `/threads?cursor=${nextCursor}`))).threads)).toEqual([
    "saga",
    "rome",
  ]);
});

test("stubs read the threads, and an untrusted page sees only the declared ones and its own", async () => {
  const routes = {
    "GET /chats": { json: "{{threads}}" },
    "GET /chats/:threadId": { json: { history: "{{thread.messages}}" } },
  };
  const mock = await mockFor({ threads: { rome: threads.rome }, routes });
  await ask(mock, "Private");
  const get = (path, origin = "http://localhost:5173") => fetch(mock.url + path, { headers: { origin } });
  expect((await jsonOf(get("/chats/t1"))).history[0].content).toBe("Private");
  expect(idsOf(await jsonOf(get("/chats")))).toEqual(["t1", "rome"]);
  expect(idsOf(await jsonOf(get("/chats", "https://other.test")))).toEqual(["rome"]);
  const statuses = [
    get("/chats/none"),
    get("/chats/t1", "https://other.test"),
    get("/chats/rome", "https://other.test"),
  ];
  expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([404, 403, 200]);
});

test("a save of the file brings its threads back", async () => {
  const responses = folderOf({ "chats.yaml": "threads:\n  a: { turns: [Hello] }" });
  const mock = await mockFor({ responses });
  await eventsOf(post(mock.url + FOLLOW_UP, { q: "More", conversationId: "a" }));
  expect((await mock.thread("a")).messages).toHaveLength(4);
  writeFileSync(join(responses, "chats.yaml"), "threads:\n  a: { name: New, turns: [Hello] }");
  await expect.poll(async () => (await mock.thread("a")).messages.length).toBe(2);
});

test.each([
  ["{ promt: Hi }", "promt"],
  ['"#aproval"', 'Did you mean "approval"'],
  ['"Hi #drop"', "#drop"],
  ["{ prompt: Hi, times: 0 }", "times"],
])("check finds the wrong turn %s, with its line", async (turn, message) => {
  const cwd = folderOf({ "chats.yaml": `threads:\n  a:\n    turns:\n      - Hello\n      - ${turn}\n` });
  const { code, stdout } = await cli(["check", "chats.yaml"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringMatching(new RegExp(`chats.yaml:5:.*${message}`))]);
});

test("a thread gives out no credential that its requests brought", async () => {
  const mock = await mockFor({ scenarios: { default: "Got {{body.forwardedProps.authorization}}" } });
  const runtime = MODES.REST(fetch, mock.url + BASE);
  const more = { forwardedProps: { authorization: "Bearer sesame-12345" }, state: { accessToken: "sesame-67890" } };
  await eventsOf(runtime.agent("run", runInput("Hi", more)));
  const reads = [
    ...["events", "messages", "state"].map((part) => runtime.resource("GET", `/threads/t1/${part}`)),
    runtime.agent("connect", { threadId: "t1" }),
  ];
  for (const reply of await Promise.all(reads))
    expect([reply.status, await reply.text()]).toEqual([200, expect.not.stringContaining("sesame")]);
});

test("a thread that is deleted in mid-answer stays gone", async () => {
  const mock = await mockFor();
  const runtime = MODES.REST(fetch, mock.url + BASE);
  const answering = eventsOf(runtime.agent("run", runInput("Hi #pause")));
  const paused = await mock.paused({ timeout: 30_000 });
  await runtime.resource("DELETE", "/threads/t1");
  await paused.resume();
  await answering;
  expect(await mock.threads()).toEqual([]);
});

test("60 turns with 200 declared tools are all replayed", async () => {
  const runtime = MODES.REST(fetch, (await mockFor({ scenarios: { default: "Yes." } })).url + BASE);
  const tools = Array.from({ length: 200 }, (_, index) => ({
    name: `tool${index}`,
    description: "x".repeat(400),
    parameters: {},
  }));
  for (let turn = 0; turn < 60; turn++)
    await eventsOf(
      runtime.agent("run", runInput("", { tools, messages: [{ id: `u${turn}`, role: "user", content: "Hi" }] })),
    );
  expect(textOf(await eventsOf(runtime.agent("connect", { threadId: "t1" })))).toBe("Yes.".repeat(60));
});

test("a body that is not JSON gets a 400 on CopilotKit's route", async () => {
  expect((await post((await mockFor()).url + BASE, "{oops")).status).toBe(400);
});
