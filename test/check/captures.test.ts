import fc from "fast-check";
import { expect, test } from "vitest";
import { isKnownEvent } from "../../src/core/protocol/events.js";
import { readHar } from "../../src/core/recordings/har.js";
import { createReader } from "../../src/core/recordings/reader.js";
import { inspectRecording } from "../../src/features/check/recorded.js";
import { ask, mockFor } from "../support/mock.js";
import { entry, har, input, user } from "./har.js";
import { custom, FINISH, findingsIn, jsonl, rulesOf, run, START, say, sse } from "./streams.js";

const LEGAL = run(say("m", 'It says data: {"type":"RAW"}, and\u2028more'));
const ILLEGAL = run({ type: "TOOL_CALL_END", toolCallId: "c" });
const REQUEST = input([user("data:image/png")], { tools: [{ parameters: { type: "OBJECT" } }] });

const behind = (prefix, text) =>
  text
    .split("\n")
    .map((line, number) => prefix(number) + line)
    .join("\n");
const spread = (events) => events.map((event) => `${behind(() => "data: ", JSON.stringify(event, null, 1))}\n\n`);

const FORMS = {
  "SSE below its request": (events) => `${JSON.stringify(REQUEST)}\n\n${sse(events)}`,
  "SSE below an indented request": (events) => `${JSON.stringify(REQUEST, null, 2)}\n${sse(events)}`,
  "SSE below a list of messages": (events) => `${JSON.stringify([user("Hi")], null, 2)}\n${sse(events)}`,
  "JSON Lines below their request": (events) => jsonl([REQUEST, ...events]),
  "a container's log": (events) => behind(() => "web-1  | ", `Listening\n${sse(events)}`),
  "a coloured log": (events) => behind(() => "\u001b[36mweb |\u001b[0m", sse(events)),
  "a log with times and no blank lines": (events) =>
    behind((n) => `[10:00:${n * 7}] INFO `, sse(events).replaceAll("\n\n", "\n")),
  "a log with a line of JSON first": (events) => `{"level":30}\n${behind(() => "web | ", sse(events))}`,
  "a log of spread frames": (events) => behind(() => "web | ", spread(events).join("")),
  "a quotation": (events) => behind(() => "> ", sse(events)),
  "SSE with curl's meter in it": (events) =>
    `  % Total\n${events.map((event, n) => (n % 2 ? `\r100  ${n}  0 --:--:--  65` : "") + sse([event])).join("")}`,
  "JSON Lines in a fence": (events) => `Look:\n\`\`\`json\n${jsonl(events)}\`\`\`\nAny idea?\n`,
  "a list in a fence": (events) => `Look:\n\`\`\`json\n${JSON.stringify(events, null, 2)}\n\`\`\`\nSee [this](x).\n`,
  "a wrapper on one line": (events) => JSON.stringify({ events }),
  "a deep wrapper with a type": (events) => JSON.stringify({ type: "run", result: { items: events } }, null, 2),
  "a wrapper typed by hand": (events) => `{"events": [\n${events.map((one) => JSON.stringify(one)).join(",\n")}\n]}`,
  "a list of wrappers": (events) =>
    JSON.stringify(
      [
        { id: 0, events: [] },
        { request: REQUEST, events },
      ],
      null,
      1,
    ),
  HAR: (events) => har(entry(input([user("Hi")]), events)),
};

test.each(Object.keys(FORMS))("%s gets the verdict of its events", async (name) => {
  const values = [];
  const bytes = [...Buffer.from(FORMS[name](LEGAL))].map((byte) => Uint8Array.of(byte));
  expect((await inspectRecording(bytes, ({ value }) => values.push(value))).list).toEqual([]);
  expect(values).toEqual(LEGAL);
  expect(await findingsIn(FORMS[name](ILLEGAL))).toMatchObject([{ rule: "not-open", event: 2 }]);
});

test("behind a prefix, a broken frame is blamed and a sentence about data is not", async () => {
  const log = `web | request data: {"user":1}\n${behind(() => "web | ", sse([...run(), "[DONE]"]))}`;
  expect(await findingsIn(log)).toMatchObject([
    { severity: "warning", rule: "skipped", line: 1 },
    { rule: "bad-json", line: 6 },
  ]);
});

test("an event in another form than its neighbours is said to be left out", async () => {
  const text = `${sse([START])}${jsonl([custom("lost", 1)])}: ${sse([custom("comment", 1)])}${sse([FINISH])}`;
  expect(await findingsIn(text)).toMatchObject([{ severity: "warning", rule: "skipped", line: 3, count: 2 }]);
});

test("a first line that is neither an event nor a request is blamed above JSON Lines", async () => {
  expect(await findingsIn(jsonl([{ status: "ok" }, ...run()]))).toMatchObject([{ rule: "event-shape", line: 1 }]);
});

test.each([
  ["Python's objects", "type=<EventType.RUN_STARTED: 'RUN_STARTED'> thread_id='a'\n"],
  ["Python's dictionaries", "{'type': 'RUN_STARTED'}\n{'type': 'RUN_FINISHED'}\n"],
  [
    "Python's bytes",
    run()
      .map((event) => `b'data: ${JSON.stringify(event)}\\n\\n'`)
      .join("\n"),
  ],
  ["an envelope for each event", jsonl(run().map((event) => ({ type: "log", event })))],
  ["a JSON log", jsonl(run().map((event) => ({ log: sse([event]) })))],
  ["a list of users", '[{"id": 1, "type": "admin"}]'],
  ["a zip file", Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0xfe, 0x80])],
])("%s: one problem lists the forms that are read", async (_, text) => {
  expect(await findingsIn(text)).toMatchObject([{ rule: "file", message: expect.stringMatching(/SSE.*Lines.*HAR/) }]);
});

test("a wrapper that is not whole JSON is told so", async () => {
  expect(await findingsIn(`\n${JSON.stringify({ events: LEGAL }, null, 2).slice(0, -9)}`)).toMatchObject([
    { rule: "file", line: 2, message: expect.stringContaining("cut off") },
  ]);
});

test("a stream of comments has no events", async () => {
  expect(rulesOf(await findingsIn(": ping\n\n: ping\n\n"))).toEqual(["no-events"]);
});

test("each run in the journal is checked as a reply of its own", async () => {
  const mock = await mockFor();
  await ask(mock, "Hello");
  await ask(mock, "#error").catch(() => {});
  await ask(mock, "Hello again");
  expect(await findingsIn(JSON.stringify(mock.runs()))).toEqual([]);
  await (await fetch(`${mock.url}/agent`, { method: "POST", body: JSON.stringify(input([user("Hi #done")])) })).text();
  expect(rulesOf(await findingsIn(JSON.stringify(mock.runs().at(-1), null, 2)))).toEqual(["bad-json"]);
  const cut = [{ events: [START], truncated: ["Later events were too large."] }, { events: run() }];
  expect(rulesOf(await findingsIn(JSON.stringify(cut)))).toEqual(["skipped", "no-terminal"]);
});

test("a problem in a HAR file names its turn, and a refused request is an error", async () => {
  const text = har(
    entry(input([user("One")]), [START]),
    entry(input([user("Two")]), LEGAL),
    entry(input([user("Three")]), { text: "Busy" }, { status: 503 }),
  );
  expect(await findingsIn(text)).toMatchObject([
    { severity: "error", rule: "http", message: expect.stringContaining("Request 3") },
    { rule: "no-terminal", message: expect.stringContaining('Turn 1 ("One")') },
  ]);
});

test("a HAR file is refused as soon as it passes the limit", async () => {
  let megabytes = 0;
  function* endless() {
    yield Buffer.from('{"log": {"entries": [');
    for (; ; megabytes++) yield Buffer.alloc(2 ** 20, " ");
  }
  expect((await inspectRecording(endless())).list).toMatchObject([
    { rule: "file", message: expect.stringContaining("25 MB") },
  ]);
  expect(megabytes).toBeLessThan(26);
});

const NOISE = ["", "", "{", "}", "[", "]", "[{", '{"a":', '{"a": [', '"', "```", ": ping", "event: x", "Hi", "data:"];
const PREFIXES = ["", "", "", "  ", "web | ", "12:00:01 ", "x\t", ": ", "meta", '{"log":"', '"', "[", "] ", "id: "];
const lines = fc.array(
  fc.oneof(
    fc.constantFrom(...NOISE, JSON.stringify(START), JSON.stringify(REQUEST), JSON.stringify({ events: [START] })),
    fc.record({ prefix: fc.constantFrom(...PREFIXES), end: fc.constantFrom("", "", "", " x", "]", ",") }),
  ),
  { maxLength: 14, size: "max" },
);

test("fuzzed: the event in a data: line is in a frame, or in a text that is said to be left out", () => {
  const property = fc.property(lines, (kinds) => {
    const text = kinds.map((kind, n) =>
      typeof kind === "string" ? kind : `${kind.prefix}data: ${JSON.stringify(custom(`line-${n + 1}.`, 0))}${kind.end}`,
    );
    const frames = [];
    const skipped = [];
    const reader = createReader(
      (frame) => frames.push(frame),
      (line) => skipped.push(line),
    );
    reader.feed(text.join("\n"));
    reader.end();
    for (const [index, kind] of kinds.entries()) {
      if (typeof kind === "string" || frames.some((frame) => frame.text.includes(`line-${index + 1}.`))) continue;
      // A text of several lines is reported at its first, so no event may have been read between there and here.
      const from = Math.max(...skipped.filter((line) => line <= index + 1));
      expect(from).toBeGreaterThan(0);
      expect(frames.filter(({ line, value }) => isKnownEvent(value) && line > from && line <= index)).toEqual([]);
    }
  });
  fc.assert(property, { seed: Number(process.env.TEST_SEED ?? 5), numRuns: 3000 });
});

test("fuzzed: a HAR file with any value in any place gives turns or an error, and never throws", () => {
  const sample = JSON.parse(har(entry(input([user("Hi")]), LEGAL, { headers: [{ name: "cookie", value: "a=b" }] })));
  const property = fc.property(fc.nat(24), fc.jsonValue({ maxDepth: 2 }), (place, odd) => {
    let count = 0;
    const { turns, problems } = readHar(JSON.stringify(sample, (_, value) => (count++ === place ? odd : value)));
    expect(turns.length === 0).toBe(problems.some(({ severity }) => severity === "error"));
  });
  fc.assert(property, { seed: Number(process.env.TEST_SEED ?? 6), numRuns: 500 });
});
