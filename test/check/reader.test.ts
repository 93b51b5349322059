import fc from "fast-check";
import { expect, test } from "vitest";
import { readScenario } from "../../src/core/loading/read-file.js";
import { inspectRecording } from "../../src/features/check/recorded.js";
import { readSse } from "../../src/node/read-sse.js";
import { folderOf } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";
import { custom, findingsIn, jsonl, run, say, sse } from "./streams.js";

const TEXT = 'Voilà, "日本" [1], {2} \\ 🎉';
const EVENTS = run(say("m", TEXT));
const HEADERS = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ndate: Thu, 01 Jan 2026 00:00:00 GMT\r\n\r\n";
const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

const FORMS = {
  "JSON Lines": jsonl,
  SSE: sse,
  "JSON Lines with a BOM": (events) => `\uFEFF${jsonl(events)}`,
  "JSON Lines with CRLF": (events) => jsonl(events).replaceAll("\n", "\r\n"),
  "SSE with CRLF": (events) => sse(events).replaceAll("\n", "\r\n"),
  "SSE with CR": (events) => sse(events).replaceAll("\n", "\r"),
  "SSE from PowerShell": (events) => utf16(sse(events)),
  "JSON Lines in big-endian UTF-16": (events) => utf16(jsonl(events)).swap16(),
  "JSON Lines with blank lines": (events) => `\n\n${jsonl(events).replaceAll("\n", "\n \n\n")}`,
  "JSON Lines with no last line end": (events) => jsonl(events).trimEnd(),
  "the output of curl -i": (events) => HEADERS + sse(events),
  "the output of curl -v": (events) =>
    `* Connected\n> POST /agent\n} [9 bytes data]\n< HTTP/1.1 200\n{ [5 bytes data]\n${sse(events)}* Closed\n`,
  "an indented paste from a bug report": (events) =>
    `It hangs:\n\`\`\`\n$ curl -d '{"q":1}' …\n${sse(events)}\`\`\`\nAny idea?`.replace(/^/gm, "    "),
  "SSE with names, ids, comments and spread data": (events) =>
    events
      .map(
        (event, id) =>
          `: ping\n\nevent: message\nid: ${id}\n${JSON.stringify(event, null, 1).replace(/^/gm, "data:")}\n\n`,
      )
      .join(""),
  "rows from a network panel": (events) =>
    events.map((event) => `message\t${JSON.stringify(event)}\t12:00:01.250\n`).join(""),
  "a paste with the request's body above it": (events) =>
    `curl -d '{"messages": [\n  {"role": "user", "content": "Hi"}\n]}'\nThat is:\n {\n  "q": 1\n }\n${sse(events)}`,
  "one JSON array": (events) => JSON.stringify(events),
  "an indented JSON array": (events) => JSON.stringify(events, null, 2),
  "the output of jq": (events) => jsonl(events.map((event) => JSON.stringify(event, null, 2))),
};

async function valuesIn(pieces) {
  const values = [];
  const problems = await inspectRecording(pieces, ({ value }) => values.push(value));
  return { values, problems: problems.list };
}

function cutAt(bytes, cuts) {
  const places = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return places.slice(1).map((to, index) => bytes.subarray(places[index], to));
}

test.each(Object.keys(FORMS))("%s is checked and replayed like a clean recording", async (name) => {
  const content = FORMS[name](EVENTS);
  const byteByByte = [...Buffer.from(content)].map((byte) => Uint8Array.of(byte));
  expect(await valuesIn(byteByByte)).toEqual({ values: EVENTS, problems: [] });
  const mock = await mockFor({ responses: folderOf({ "bug.SSE": content }) });
  expect(textOf(await ask(mock, "#bug"))).toBe(TEXT);
});

test("a .json file that is a list of events is a recording", async () => {
  const mock = await mockFor({ responses: folderOf({ "bug.json": JSON.stringify(EVENTS) }) });
  expect(textOf(await ask(mock, "#bug"))).toBe(TEXT);
});

test.each([
  ["JSON Lines", 3],
  ["SSE", 5],
  ["the output of curl -i", 9],
  ["an indented JSON array", 12],
])("a last line of %s that is cut off, even inside a character, is reported with its number", async (name, line) => {
  const whole = Buffer.from(FORMS[name](EVENTS));
  const cut = whole.subarray(0, whole.indexOf("日") + 1);
  expect(await findingsIn(cut)).toMatchObject([{ rule: "bad-json", event: 3, line }, { rule: "no-terminal" }]);
  const mock = await mockFor({ responses: folderOf({ "cut.jsonl": cut }) });
  expect(
    await (await fetch(`${mock.url}/agent?scenario=cut`, { method: "POST", body: '{"messages":[]}' })).text(),
  ).toContain("Voilà");
});

test("frames with no blank line between them are each read, and are an error", async () => {
  const { values, problems } = await valuesIn([Buffer.from(sse(EVENTS).replaceAll("\n\n", "\n"))]);
  expect(values).toEqual(EVENTS);
  expect(problems).toMatchObject([{ rule: "framing", line: 1, count: 4 }]);
});

test("an event nested thousands deep is an error and not a crash", async () => {
  const text = jsonl(run(`{"type":"CUSTOM","name":"deep","value":${"[".repeat(50_000)}${"]".repeat(50_000)}}`));
  expect(await findingsIn(text)).toMatchObject([{ rule: "bad-json", line: 2 }]);
  expect(readScenario("deep.jsonl", text).problems).toMatchObject([{ severity: "warning", line: 2 }]);
});

const cuts = fc.array(fc.nat(), { maxLength: 12 });
const anyEvents = fc
  .array(fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }), { maxLength: 5 })
  .map((values) => JSON.parse(JSON.stringify(run(values.map((value) => custom("any", value))))));
const SCRAPS = [
  "data:",
  "data: ",
  "\n",
  "\n\n",
  "\r",
  "\t",
  "{",
  "}",
  "[",
  "]",
  ",",
  '"',
  "\\",
  ":",
  "```",
  "é",
  "null",
  '{"type":',
  '"__proto__"',
  '{"aguiMockRecording":1',
  '"(not JSON)"',
  ...EVENTS.map((event) => JSON.stringify(event)),
];
const garbage = fc.oneof(
  fc.uint8Array({ maxLength: 200 }),
  fc.array(fc.constantFrom(...SCRAPS), { maxLength: 40, size: "max" }).map((scraps) => Buffer.from(scraps.join(""))),
);

async function liveFrames(pieces) {
  const frames = [];
  for await (const read of readSse(pieces, String, () => {})) frames.push(...read);
  return frames.map(({ text, value }) => ({ text, value }));
}

test("fuzzed: any events, in any form and cut anywhere, are read back", async () => {
  const property = fc.asyncProperty(
    anyEvents,
    fc.constantFrom(...Object.keys(FORMS)),
    cuts,
    async (events, form, places) => {
      expect(await valuesIn(cutAt(Buffer.from(FORMS[form](events)), places))).toEqual({ values: events, problems: [] });
      expect((await liveFrames(cutAt(Buffer.from(sse(events)), places))).map(({ value }) => value)).toEqual(events);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

test("fuzzed: garbage never throws, and reads the same however it is cut", async () => {
  const property = fc.asyncProperty(garbage, cuts, async (bytes, places) => {
    const whole = await valuesIn([bytes]);
    // Bytes that are not text stop the reading at the piece that has them.
    if (whole.problems.every(({ rule }) => rule !== "file"))
      expect(await valuesIn(cutAt(bytes, places))).toEqual(whole);
    expect(await liveFrames(cutAt(bytes, places))).toEqual(await liveFrames([bytes]));
    const { scenario, problems } = readScenario("fuzz.sse", Buffer.from(bytes).toString());
    expect(scenario !== undefined || problems.length > 0).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 2000 });
});
