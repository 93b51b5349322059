import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "vitest";
import { createRecorder } from "../../src/features/record/recorder.js";
import { entry, har, input, user } from "../check/har.js";
import { backendOf, FINISH, run, START, say, sse } from "../check/streams.js";
import { cli } from "../support/cli.js";
import { runClient } from "../support/client.js";
import { folderOf } from "../support/files.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { download, linesOf, recorderFor } from "./setup.js";

/** The answers to these prompts, in one thread. */
async function dialogue(url, ...prompts) {
  const agent = new HttpAgent({ url });
  const answers = [];
  for (const [index, content] of prompts.entries()) {
    agent.addMessage({ id: `u${index}`, role: "user", content });
    answers.push(textOf((await runClient(agent)).events));
  }
  return answers;
}

test("one prompt that was recorded in two dialogues, or on two paths, replays what each got", async () => {
  let count = 0;
  const recorder = await recorderFor((await backendOf(() => run(say(`m${++count}`, `Answer ${count}`)))).url);
  const play = async ({ url }) => [
    await dialogue(`${url}/agent`, "Book it", "yes"),
    await dialogue(`${url}/agent`, "Cancel it", "yes"),
    await dialogue(`${url}/sales/chat`, "Hi"),
    await dialogue(`${url}/support/chat`, "Hi"),
  ];
  const recorded = await play(recorder);
  expect(new Set(recorded.flat()).size).toBe(6);
  expect(await play(await mockFor({ responses: recorder.out }))).toEqual(recorded);
});

test("a thread is one download, which check passes and which replays every turn", async () => {
  let count = 0;
  const source = await mockFor({ scenarios: { default: () => `Answer ${++count}` } });
  const prompts = ["Start", "yes", "More", "yes", "Bye"];
  const answers = await dialogue(`${source.url}/agent`, ...prompts);
  const { name, text } = await download(source, undefined, "thread");
  const cwd = folderOf({ [name]: text });
  expect(await dialogue(`${(await mockFor({ responses: cwd })).url}/agent`, ...prompts)).toEqual(answers);
  expect(await cli(["check", name], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("warning:"),
  });
});

test("the downloads of one prompt with and without a fault have two names, and the prompt plays the plain one", async () => {
  const source = await mockFor();
  const files = {};
  for (const prompt of ["hello", "hello #tiny #fail"]) {
    await ask(source, prompt);
    const { name, text } = await download(source);
    files[name] = text;
  }
  expect(Object.keys(files)).toEqual(["hello-run.jsonl", "hello-tiny-fail-run.jsonl"]);
  expect((await ask(await mockFor({ scenarios: files }), "hello")).at(-1).type).toBe("RUN_FINISHED");
});

test("no time passes in a download while #pause held its run", async () => {
  const mock = await mockFor();
  const answering = ask(mock, "Hi #pause");
  const paused = await mock.paused({ timeout: 30_000 });
  await new Promise((resolve) => setTimeout(resolve, 300));
  await paused.resume();
  const spanOf = (events) => events.at(-1).timestamp - events[0].timestamp;
  const live = spanOf(await answering);
  expect(live - spanOf(linesOf((await download(mock)).text).slice(1))).toBeGreaterThanOrEqual(299);
});

test("a recorded MCP App gets its page in the replay", async () => {
  const uri = "ui://shop/cart";
  const result = { contents: [{ uri, mimeType: "text/html;profile=mcp-app", text: "<p>Cart</p>" }] };
  const shown = {
    type: "ACTIVITY_SNAPSHOT",
    messageId: "a",
    activityType: "mcp-apps",
    content: { resourceUri: uri, serverHash: "shop" },
  };
  const backend = await backendOf((_, { body }) =>
    body.forwardedProps ? [START, { ...FINISH, result }] : run([shown]),
  );
  const recorder = await recorderFor(backend.url);
  const forwardedProps = { __proxiedMCPRequest: { serverHash: "shop", method: "resources/read", params: { uri } } };
  const read = async ({ url }) =>
    (await eventsOf(post(`${url}/agent`, runInput("My cart", { forwardedProps })))).at(-1).result;
  await ask(recorder, "My cart");
  await read(recorder);
  expect([Object.keys(recorder.files()), await read(await mockFor({ responses: recorder.out }))]).toEqual([
    ["my-cart.jsonl"],
    result,
  ]);
});

test("state that is keyed by a message's short id follows the message", async () => {
  const state = [
    { type: "STATE_SNAPSHOT", snapshot: { sources: { "note-7": [1] }, last: "note-7", 1: "1" } },
    { type: "STATE_DELTA", delta: [{ op: "add", path: "/sources/note-7/-", value: 2 }] },
  ];
  const events = await ask(
    await mockFor({ scenarios: { "keyed.sse": sse(run([...say("note-7", "x"), ...say("1", "y"), ...state])) } }),
    "keyed",
  );
  const { messageId } = events[1];
  expect(messageId).not.toBe("note-7");
  expect(events.slice(-3, -1)).toMatchObject([
    { snapshot: { sources: { [messageId]: [1] }, last: messageId, 1: "1" } },
    { delta: [{ path: `/sources/${messageId}/-` }] },
  ]);
});

test("a capture's event: lines are replayed", async () => {
  const capture = `event:hello\ndata:{"n":1}\n\nevent: start\n${sse([START])}${sse([FINISH])}`;
  const { url } = await mockFor({ scenarios: { "names.sse": capture } });
  const text = await (await post(`${url}/agent`, runInput("#names"))).text();
  expect(text.replace(/data: .*/g, "data")).toBe("event: hello\ndata\n\nevent: start\ndata\n\ndata\n\n");
});

test("a HAR file's attached body is read from its own folder, and from no other", async () => {
  const harOf = (prompt, _file) => har(entry(input([user(prompt)]), { _file }));
  const body = sse(run(say("m", "Attached ☕")));
  const root = folderOf({
    "in/near.har": harOf("Near", "body.dat"),
    "in/body.dat": body,
    "in/far.har": harOf("Far", "../out.dat"),
    "out.dat": body,
  });
  const mock = await mockFor({ responses: join(root, "in") });
  expect([textOf(await ask(mock, "Near")), textOf(await ask(mock, "Far"))]).toEqual([
    "Attached ☕",
    expect.stringContaining("mock answer"),
  ]);
  expect((await cli(["check", "in/near.har"], { cwd: root })).code).toBe(0);
  writeFileSync(join(root, "trace.zip"), "PK\x03\x04\xff");
  expect((await cli(["check", "trace.zip"], { cwd: root })).stdout).toContain("unpack it");
});

test("a recorder removes the draft that a killed one left, and no other hidden file", () => {
  const out = folderOf({ ".draft_0123456789ab": "half", ".draft_notes": "mine" });
  createRecorder({ out });
  expect(readdirSync(out)).toEqual([".draft_notes"]);
});
