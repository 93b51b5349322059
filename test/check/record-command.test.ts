import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cli, serving } from "../support/cli.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { folderOf } from "../support/files.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";
import { backendOf, call, custom, FINISH, interrupted, run, START, say, sse, withoutIds } from "./streams.js";

const WORDS = ["One", " two", " three", " four", " five", " six"];
const ANSWERED = run(say("m", ...WORDS));

async function recording(upstream, files = {}) {
  const cwd = folderOf(files);
  const recorder = await serving(["record", "--port", "0", "--upstream", upstream], { cwd });
  const out = join(cwd, "responses");
  const linesOf = (name) =>
    readFileSync(join(out, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const journal = async () => (await fetch(`${recorder.url}/__mock/runs`)).json();
  return { ...recorder, cwd, out, files: () => readdirSync(out).sort(), linesOf, journal };
}

/** A backend that stops after its first five words, until it is released. */
async function heldBackend() {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const closed = [];
  const backend = await backendOf(async (response) => {
    response.on("close", () => closed.push(response.writableEnded)).write(sse(ANSWERED.slice(0, 7)));
    await released;
    response.end(sse(ANSWERED.slice(7)));
  });
  return { ...backend, release, closed };
}

test("a turn through a frontend tool and an interrupt replays after a restart, with the upstream gone, at its pace", async () => {
  const parts = [
    run(say("a", "Let me ask."), call("c", "pick", { n: 1 })),
    [START, ...say("b", "Sure?"), interrupted("i")],
    run(say("d", "Done.")),
  ];
  const upstream = await backendOf(async (response) => {
    const events = parts.shift();
    await sleep(200);
    response.write(sse(events.slice(0, 2)));
    await sleep(300);
    response.end(sse(events.slice(2)));
  });
  const recorder = await recording(upstream.url);
  const live = clientFor(`${recorder.url}/agent`, "Book a table");
  expect(await converse(live)).toHaveLength(3);
  await upstream.stop();
  recorder.child.kill();
  await recorder.exited;
  expect(recorder.files()).toEqual(["book-a-table.jsonl"]);
  const [header, ...events] = recorder.linesOf("book-a-table.jsonl");
  expect(header).toMatchObject({ aguiMockRecording: 1, route: "agent", prompt: "Book a table" });
  expect(Math.min(...header.waits)).toBeGreaterThan(190);
  const starts = events.flatMap(({ type }, index) => (type === "RUN_STARTED" ? [index] : []));
  const recorded = starts.map((from, part) =>
    events
      .slice(from, starts[part + 1])
      .map(({ timestamp }) => header.waits[part] + timestamp - events[from].timestamp),
  );
  expect(Math.min(...recorded.map((times) => times.at(-1)))).toBeGreaterThan(490);

  // With a seed, a timestamp is the time for which its event was scheduled.
  const { url } = await serving(["--port", "0", "--seed", "1"], { cwd: recorder.cwd });
  const replayed = clientFor(`${url}/agent`, "Book a table");
  const runs = await converse(replayed);
  expect(withoutIds(replayed.messages)).toEqual(withoutIds(live.messages));
  expect(runs.map((one) => one.events.map(({ timestamp }) => timestamp - Date.UTC(2025, 0, 1)))).toEqual(recorded);
});

test("the answer and follow-up routes are recorded and replayed", async () => {
  const upstream = await mockFor({ scenarios: { default: "Real answer.", "follow-up": "Real follow-up." } });
  const recorder = await recording(upstream.url);
  const texts = async (url) => [
    textOf(await eventsOf(post(url + ANSWER, { q: "Why?" }))),
    textOf(await eventsOf(post(url + FOLLOW_UP, { q: "Why?", conversationId: "t" }))),
  ];
  expect(await texts(recorder.url)).toEqual(["Real answer.", "Real follow-up."]);
  expect(await texts((await mockFor({ responses: recorder.out })).url)).toEqual(["Real answer.", "Real follow-up."]);
});

test.each([
  ["#drop", "One two three", "TEXT_MESSAGE_CONTENT", true],
  ["#drop=4", "One two", "TEXT_MESSAGE_CONTENT", true],
  ["#cut=TEXT_MESSAGE_CONTENT", "One", "TEXT_MESSAGE_CONTENT", false],
  ["#fail", "One two three", "RUN_ERROR", false],
  ["#cancel", "One two three", "RUN_FINISHED", false],
  ["#bad-json", "One two three", "TEXT_MESSAGE_CONTENT", true],
])(
  "%s strikes while the backend is still writing, and the recording is unharmed",
  async (trigger, text, last, rejects) => {
    const upstream = await heldBackend();
    const recorder = await recording(upstream.url);
    const { events, error } = await runClient(clientFor(`${recorder.url}/agent`, `Count ${trigger}`));
    expect([textOf(events), events.at(-1).type, error !== undefined]).toEqual([text, last, rejects]);
    expect(upstream.requests[0].body.messages[0].content).toBe("Count");
    expect(recorder.files()).toEqual([]);
    upstream.release();
    await expect.poll(recorder.files).toEqual(["count.jsonl"]);
    expect(recorder.linesOf("count.jsonl").slice(1)).toMatchObject(ANSWERED);
  },
);

test("#pause holds a live stream while the backend is read to its end, and resuming sends the rest", async () => {
  const upstream = await heldBackend();
  const recorder = await recording(upstream.url);
  const reply = ask(recorder, "Count #pause");
  await expect.poll(async () => (await recorder.journal())[0]?.status).toBe("paused");
  upstream.release();
  await expect.poll(recorder.files).toEqual(["count.jsonl"]);
  const [{ id, events }] = await recorder.journal();
  expect(textOf(events)).toBe("One two three");
  await post(`${recorder.url}/__mock/runs/${id}/resume`, "");
  expect(textOf(await reply)).toBe(WORDS.join(""));
});

test("faults that restyle a run, stall it, or need an event that it lacks work on a live stream", async () => {
  const recorder = await recording((await backendOf(() => ANSWERED)).url);
  expect(typesOf(await ask(recorder, "Count #chunks"))).toContain("TEXT_MESSAGE_CHUNK");
  expect(typesOf(await ask(recorder, "Count #cut=TOOL_CALL_ARGS")).at(-1)).toBe("TOOL_CALL_ARGS");
  const stalled = await ask(recorder, "Count #stall=200ms");
  expect(stalled[5].timestamp - stalled[4].timestamp).toBeGreaterThan(190);
});

test("the stream passes through live, and Stop reaches the backend and leaves no file", async () => {
  const upstream = await heldBackend();
  const recorder = await recording(upstream.url);
  const reader = (await post(`${recorder.url}/agent`, runInput("Count"))).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toContain("RUN_STARTED");
  await reader.cancel();
  await expect.poll(() => upstream.closed).toEqual([false]);
  await expect.poll(() => recorder.output.stderr).toContain('"Count" was not saved: the client left');
  expect(recorder.files()).toEqual([]);
});

test("the end of a run reaches the UI even if the backend keeps its connection open", async () => {
  const upstream = await backendOf((response) => response.write(sse(ANSWERED)));
  const recorder = await recording(upstream.url);
  const { body } = await post(`${recorder.url}/agent`, runInput("Count"));
  let text = "";
  for await (const part of body.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.includes("RUN_FINISHED")) break;
  }
  expect(text).toContain("RUN_FINISHED");
});

test("another mock with the same scenario is recorded whole, and run --all plays every take", async () => {
  const files = { "responses/refund.yaml": "steps: [interrupt: { reason: confirm }, text: Done]" };
  const upstream = await mockFor({ responses: join(folderOf(files), "responses") });
  const recorder = await recording(upstream.url, files);
  for (const prompt of ["a refund", "a refund", "42", "order #42", "#named"])
    await converse(clientFor(`${recorder.url}/agent`, prompt));
  expect(
    upstream
      .runs()
      .map(({ prompt }) => prompt)
      .slice(3),
  ).toEqual(["a refund", "42", "order #42", ""]);
  await expect.poll(() => recorder.files()).toHaveLength(6);
  expect(typesOf(recorder.linesOf("a-refund.jsonl")).filter((type) => type === "RUN_STARTED")).toHaveLength(2);
  expect((await cli(["run", "--all"], { cwd: recorder.cwd })).code).toBe(0);
  expect((await cli(["run", "#named"], { cwd: recorder.cwd })).stderr).toContain("default (no keyword)");
});

test("an app that the mock showed is answered by the mock, and any other by the backend", async () => {
  const upstream = await mockFor();
  const recorder = await recording(upstream.url);
  const { serverHash } = (await ask(recorder, "#generate_tests")).at(-2).content;
  for (const hash of [serverHash, "theirs"]) {
    const forwardedProps = { __proxiedMCPRequest: { serverHash: hash, method: "ping" } };
    await eventsOf(post(`${recorder.url}/agent`, runInput("Hi", { forwardedProps })));
  }
  expect(upstream.runs()).toMatchObject([
    { request: { forwardedProps: { __proxiedMCPRequest: { serverHash: "theirs" } } } },
  ]);
});

test("#cancel=0 on a live stream still starts its run", async () => {
  const recorder = await recording((await mockFor()).url);
  expect(typesOf(await ask(recorder, "Hi #cancel=0"))).toEqual(["RUN_STARTED", "RUN_FINISHED"]);
});

test("triggers leave earlier questions too, keywords go upstream, and a scenario's name stays with the mock", async () => {
  const upstream = await backendOf(() => ANSWERED);
  const recorder = await recording(upstream.url);
  const messages = [
    { id: "1", role: "user", content: [{ type: "text", text: "Hi #42 #drop" }] },
    { id: "2", role: "user", content: "An error #split" },
  ];
  await eventsOf(
    post(`${recorder.url}/agent?faults=named&tenant=a`, runInput("", { messages }), {
      headers: { "x-mock-faults": "comments" },
    }),
  );
  expect(typesOf(await ask(recorder, "#weather"))).toContain("TOOL_CALL_RESULT");
  expect(upstream.requests).toMatchObject([
    { url: "/agent?tenant=a", body: { messages: [{ content: [{ text: "Hi #42" }] }, { content: "An error" }] } },
  ]);
  expect(upstream.requests[0].headers).not.toHaveProperty("x-mock-faults");
});

test.each([
  [
    "answers 429",
    (response) => void response.writeHead(429, { "retry-after": "7" }).end("Slow down"),
    { status: 429, retry: "7", text: "Slow down" },
  ],
  ["sends no events", (response) => void response.end('{"answer":1}'), { status: 200, text: '{"answer":1}' }],
  [
    "closes in mid-run",
    () => [START],
    { status: 200, text: expect.stringMatching(/^data: [^\n]*RUN_STARTED[^\n]*\n\n$/) },
  ],
  [
    "dies in mid-stream",
    (response) => void response.write(sse([START]), () => response.destroy()),
    { status: 200, text: "broken" },
  ],
  ["is down", undefined, { status: 502, text: expect.stringContaining("ECONNREFUSED") }],
])("an upstream that %s reaches the UI as that, and leaves no file", async (_, answer, expected) => {
  const upstream = await backendOf(answer);
  if (!answer) await upstream.stop();
  const recorder = await recording(upstream.url);
  for (const prompt of ["Hi", "Hi #drop=99"]) {
    const response = await post(`${recorder.url}/agent`, runInput(prompt));
    const text = await response.text().catch(() => "broken");
    expect({ status: response.status, retry: response.headers.get("retry-after"), text }).toMatchObject(expected);
  }
  await expect.poll(() => recorder.output.stderr).toContain('"Hi" was not saved');
  expect(recorder.files()).toEqual([]);
});

test("a slow upstream keeps the UI waiting, and stopping the recorder then leaves no file", async () => {
  const upstream = await backendOf(() => {});
  const recorder = await recording(upstream.url);
  const reply = post(`${recorder.url}/agent`, runInput("Hi #drop")).catch(() => "broken");
  await expect.poll(() => upstream.requests).toHaveLength(1);
  expect((await recorder.journal())[0]).toMatchObject({ status: "streaming", events: [] });
  recorder.child.kill();
  expect([(await recorder.exited).code, await reply, recorder.files()]).toEqual([0, "broken", []]);
});

test("an illegal stream that ends is saved as it came", async () => {
  const recorder = await recording((await backendOf(() => [{ ...START, timestamp: "noon" }, FINISH, "[DONE]"])).url);
  const bytes = async ({ url }) => (await post(`${url}/agent`, runInput("Hi"))).text();
  for (const text of [await bytes(recorder), await bytes(await mockFor({ responses: recorder.out }))])
    expect(text).toMatch(/"timestamp":"noon".*data: \[DONE\]\n\n$/s);
});

test("no prompt leaves the folder, overwrites a file, or takes the name of a scenario or trigger", async () => {
  const upstream = await backendOf(() => run(say("m", `Take ${upstream.requests.length}`)));
  const recorder = await recording(upstream.url, { "responses/notes/Mine.md": "Mine." });
  const prompts = ["../../x", "..\\..\\x", "/", "mine", "error", "drop", "help", "CON", "天气".repeat(500)];
  for (const prompt of prompts) await ask(recorder, prompt);
  await Promise.all([1, 2, 3].map(() => ask(recorder, "same")));
  await ask(recorder, "same");
  const names = [
    "x",
    "x-2",
    "recording",
    "mine-2",
    "error-2",
    "drop-2",
    "help-2",
    "con-2",
    "天气".repeat(24),
    "same",
    "same-2",
    "same-3",
    "same-4",
  ];
  expect(recorder.files()).toEqual([...names.map((name) => `${name}.jsonl`), "notes"].sort());
  expect(readdirSync(recorder.cwd)).toEqual(["responses"]);
  const mock = await mockFor({ responses: recorder.out });
  expect([textOf(await ask(mock, "../../x")), textOf(await ask(mock, "same"))]).toEqual(["Take 1", "Take 13"]);
});

test("a continuation does not overwrite a file that has been edited since", async () => {
  const parts = [[START, interrupted("i")], ANSWERED];
  const recorder = await recording((await backendOf(() => parts.shift())).url);
  await ask(recorder, "Hi");
  const file = join(recorder.out, "hi.jsonl");
  const edited = readFileSync(file, "utf8").replace("consent", "edited");
  writeFileSync(file, edited);
  await eventsOf(post(`${recorder.url}/agent`, runInput("Hi", { resume: [{ interruptId: "i" }] })));
  expect(readFileSync(file, "utf8")).toBe(edited);
  expect(recorder.linesOf("hi-2.jsonl")).toHaveLength(1 + 2 + ANSWERED.length);
});

test("credentials reach the upstream, and no log, journal or recording, even if it quotes them", async () => {
  const upstream = await backendOf((_, { url, headers }) => run(custom("debug", { url, headers })));
  const recorder = await recording(`${upstream.url}/chat?api_key=sesame-query`);
  const headers = {
    authorization: "Bearer sesame-bearer",
    cookie: "theme=dark; sid=sesame-cookie",
    "x-api-key": "sesame-key",
  };
  await ask(recorder, "Hi", { headers });
  expect(upstream.requests).toMatchObject([{ url: "/chat?api_key=sesame-query", headers }]);
  await upstream.stop();
  await post(`${recorder.url}/agent`, runInput("Hi"), { headers });
  await expect.poll(() => recorder.output.stderr).toContain("cannot be reached");
  const kept = JSON.stringify([recorder.linesOf("hi.jsonl"), await recorder.journal(), recorder.output]);
  expect(kept).toContain("theme=dark");
  expect(kept).not.toContain("sesame");
});

test("a thread id that is also a session header comes back as it is", async () => {
  const recorder = await recording((await backendOf(() => ANSWERED)).url);
  const { threadId } = START;
  const reply = post(`${recorder.url}/agent`, runInput("Hi", { threadId }), { headers: { "x-session-id": threadId } });
  expect((await eventsOf(reply))[0].threadId).toBe(threadId);
});

test("neither a request nor a redirect can choose another host", async () => {
  const other = await backendOf(() => ANSWERED);
  const upstream = await backendOf(
    (response) => void response.writeHead(307, { location: `${other.url}/agent` }).end(),
  );
  const recorder = await recording(upstream.url);
  const { host } = new URL(other.url);
  const paths = [`//${host}/agent`, `/\\${host}/agent`, `/@${host}/agent`, `${other.url}/agent`];
  for (const path of paths) {
    const sent = request(recorder.url, { method: "POST", path, headers: { host } }).end(JSON.stringify(runInput("Hi")));
    const [response] = await once(sent, "response");
    expect([response.statusCode, response.headers.location]).toEqual([502, undefined]);
    expect(String(await response.toArray())).toContain("Give that as --upstream");
  }
  expect([upstream.requests.length, other.requests]).toEqual([paths.length, []]);
});

test("a stranger's page cannot use the upstream", async () => {
  const upstream = await backendOf(() => ANSWERED);
  const { url } = await recording(upstream.url);
  const { status } = await post(`${url}/agent`, runInput("Hi"), { headers: { origin: "https://stranger.example" } });
  expect([status, upstream.requests]).toEqual([403, []]);
});

test.each([
  [[], 2, "--upstream"],
  [["--upstream", "ftp://127.0.0.1"], 2, "http or https"],
  [["--upstream", "http://127.0.0.1:1", "--out", "file/in"], 1, "--out"],
])("record %j stops with a next step", async (args, code, hint) => {
  const ended = await cli(["record", "--port", "0", ...args], { cwd: folderOf({ file: "" }) });
  expect(ended).toMatchObject({ code, stderr: expect.stringContaining(hint) });
});
