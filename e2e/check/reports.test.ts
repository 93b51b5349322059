import { readFileSync } from "node:fs";
import { join } from "node:path";
import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import { entry, har, input, user } from "../../test/check/har.js";
import { backendOf, custom, run, say, sse } from "../../test/check/streams.js";
import { cli } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";

const HELLO = run(say("m", "Hello"));
const ILLEGAL = run({ type: "STEP_FINISHED", stepName: '<a b="c">&\u0001\ud800' });

/** The parser throws for text that is not well-formed XML. */
function casesIn(cwd, file) {
  const { document } = new JSDOM(readFileSync(join(cwd, file)), { contentType: "text/xml" }).window;
  return [...document.querySelectorAll("testcase")].map((one) => [
    one.getAttribute("name"),
    one.firstElementChild?.tagName,
    one.firstElementChild?.getAttribute("message"),
  ]);
}

test("check writes JUnit, in which a stream's text stays text, and names each rule's page", async () => {
  const cwd = folderOf({ "a&b.sse": sse(HELLO), "bad.sse": sse(ILLEGAL) });
  const { code, stdout } = await cli(["check", "a&b.sse", "bad.sse", "--junit", "out/report.xml"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining("not-open: see https://docs.ag-ui.com/spec/1.0/")]);
  expect(casesIn(cwd, "out/report.xml")).toEqual([
    ["a&b.sse", undefined, undefined],
    ["bad.sse", "failure", expect.stringContaining('<a b="c">&\\u0001\\ud800')],
  ]);
});

test("--junit does not replace a capture", async () => {
  const cwd = folderOf({ "a.sse": sse(HELLO) });
  expect(await cli(["check", "--junit", "a.sse"], { cwd })).toMatchObject({ code: 2 });
  expect(readFileSync(join(cwd, "a.sse"), "utf8")).toBe(sse(HELLO));
});

test("diff asks a backend each turn of a HAR file, and writes a JUnit case for each", async () => {
  const turns = [
    entry(input([user("Hi")]), HELLO),
    entry(input([user("Card")]), run(custom("card", 1))),
    entry({}, HELLO),
    entry(input([user("Lost")]), {}),
  ];
  const cwd = folderOf({ "bug.har": har(...turns), "one.har": har(turns[0]), "one.sse": sse(HELLO) });
  const { url } = await backendOf(() => HELLO);
  const { code, stderr } = await cli(["diff", "bug.har", url, "--junit", "report.xml"], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Request 4")]);
  expect(casesIn(cwd, "report.xml")).toEqual([
    ["turn-1", "system-out", null],
    ["turn-2", "failure", expect.stringContaining("custom.card")],
    ["turn-3", "skipped", "it has no example or keyword"],
  ]);
  const same = await cli(["diff", "one.har", "one.sse", "--junit", "report.xml"], { cwd });
  expect([same.code, same.stdout.trim()]).toEqual([0, "Severity: none"]);
  expect(casesIn(cwd, "report.xml")).toEqual([["one.har and one.sse", undefined, undefined]]);
});

test("Markdown and JSON are captures if they hold events, and scenarios otherwise", async () => {
  const fenced = `It fails:\n\n\`\`\`\n${sse(ILLEGAL)}\`\`\`\n`;
  const files = {
    "report.md": fenced,
    "answer.md": `---\ndescription: Explains AG-UI\n---\n${fenced}`,
    "wrapped.json": JSON.stringify({ steps_taken: 1, events: ILLEGAL }),
    "har.json": har(entry(input([user("Next steps")]), HELLO)),
    "scenario.json": JSON.stringify({ steps: [{ custom: "log", value: ILLEGAL }] }),
    "other.json": '{"users": []}',
  };
  const { stdout } = await cli(["check", "--json", ...Object.keys(files)], { cwd: folderOf(files) });
  expect(JSON.parse(stdout).map(({ ok, problems }) => [ok, ...problems.map(({ rule }) => rule)])).toEqual([
    [false, "not-open"],
    [true, "skipped"],
    [false, "not-open"],
    [true],
    [true],
    [false, "file"],
  ]);
});
