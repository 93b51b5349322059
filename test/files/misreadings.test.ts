import { expect, test } from "vitest";
import { formatProblem } from "../../src/core/data/problem.js";
import { readFixtures } from "../../src/core/fixtures/read.js";
import { readFile } from "../../src/core/loading/read-file.js";

const args = (text) => `steps:\n  - tool: t\n    args: ${text}\n    result: ok\n`;
const say = (text) => `steps:\n  - text: ${text}\n`;
const told = (file, text) => readFile(file, text).problems.map(formatProblem);

test.each([
  ["a.yaml", args("{ town: Lyon, Rhône }"), /:3:25 .*"Rhône".*comma.*quotes/],
  ["a.yaml", args("{ sum: 2,500 }"), /:3:20 .*"500".*comma/],
  ["a.yaml", args("{page:7}"), /:3:12 .*space after the colon/],
  ["a.yaml", "steps:\n  - state:\n      page:7", /:3:7 .*space after the colon/],
  ["a.yaml", args("{ sums: [1,250, 3,100] }"), /:3:21 .*splits the number/],
  ["a.yaml", args("{ pin: 0042 }"), /:3:18 .*0042 is read as the number 42.*quotes/],
  ["a.yaml", args("{ tel: +4420700 }"), /\+4420700 is read as/],
  ["a.yaml", args("{ id: 9007199254740993 }"), /9007199254740992/],
  ["a.yaml", args("{ hash: 12e34 }"), /12e34 is read as/],
  ["a.yaml", args("{ code: 0x1F }"), /the number 31/],
  ["a.yaml", args("{ version: 2.10 }"), /the number 2\.1\./],
  ["a.yaml", args('{ 1: a, "1": b }'), /"1" is given twice/],
  ["a.yaml", args("\n      colour: #00ff00"), /:4:15 .*#00ff00 as a comment/],
  ["a.yaml", args("\n      \u00a0\u00a0town: Lyon"), /:4:7 .*U\+00A0/],
  ["a.yaml", args('{ path: "C:\\temp" }'), /\\t is read as a control character/],
  ["a.yaml", say('"Use \\frac here"'), /:2:11 .*\\f is read/],
  ["a.yaml", say("Take seat # 4 please"), /:2:21 .*# 4 please as a comment.*quotes/],
  ["a.yaml", say("[Draft, please review]"), /:2:11 .*list of deltas.*quotes/],
  ["a.yaml", say("Press # to go on"), /:2:17 .*comment/],
  ["a.yaml", say("Ticket #77 is open"), /:2:18 .*#77/],
  ["a.yaml", say("!Careful with that"), /:2:11 .*tag.*quotes/],
  ["a.yaml", say("! Careful"), /:2:11 .*tag/],
  ["a.yaml", "when: { keywords: [“fee”] }\nsteps: []", /:1:20 .*curly quotes/],
  ["a.yaml", say("&more to come"), /:2:11 .*&more/],
  ["a.yaml", say("“Good morning”"), /:2:11 .*Curly quotes/],
  ["a.json", '{"steps": [\n{"text": "A",\n "text": "B"}]}', /:3:2 .*"text" is given twice/],
  ["a.json", '{"steps": [{"state": {"id": 9007199254740993}}]}', /:1:29 .*9007199254740992/],
  ["a.md", "---\n\n# Opening hours\n\n---\n\nNine to five", /:3:1 .*not sent.*\*\*\*/],
  ["a.md", "description: Hours\n---\nNine to five", /:1:1 .*sent as text/],
  ["a.md", "# Hours\n---\nwhen: { keywords: [open] }\n---\nNine", /:3:1 .*very top/],
  ["a.md", "---\nexample: Is gate # 4 open\n---\nYes", /:2:18 .*comment/],
])("slip %# in %s loads, with one warning", (file, text, message) => {
  const { scenarios, problems } = readFile(file, text);
  expect(problems.map(formatProblem)).toEqual([expect.stringMatching(message)]);
  expect([problems[0].severity, scenarios.length]).toEqual(["warning", 1]);
});

test.each([
  ["a.yaml", args("{ a: 19.90, b: 1.0, c: .5, d: -3, e: 1e-6, f: 0, g: 100, h: null, i: , j: [1,200,3], k: '007' }")],
  ["a.yaml", args("{ url: http://a.test/#top, at: 10:30, scopes: [user:read], lang: C# }")],
  ["a.yaml", "delay: 30ms # quick\nsteps: # two\n  - text: Done. # ends it\n  - text: Hi there  # greets\n"],
  ["a.yaml", say('"Seat # 4\\n\\tC:\\\\temp" # quoted')],
  ["a.yaml", say("|\n      # Title\n      !Note 007")],
  ["a.yaml", say("“Yes” or “no”")],
  ["a.yaml", "steps:\n  - text: &hi Hello\n  - text: *hi\n  - text: !!str 5\n"],
  ["a.yaml", "steps:\n  - &a { tool: t, result: 1 }\n  - { <<: *a, result: 2 }\n"],
  ["a.yaml", `---\n${say("Hi")}---\n`],
  ["a.json", '{"steps": [{"text": "A\\n"}, {"state": {"a": 1.50, "b": {"a": 2}}}]}'],
  ["a.md", "---\n# yaml-language-server: $schema=x\n# delay: 1s\n---\nHi"],
  ["a.md", "Write this:\n```yaml\nwhen: later\n```"],
])("the clean file %# gets no warning", (file, text) => {
  expect(told(file, text)).toEqual([]);
});

test.each([
  ["a.json", "{“steps”: []}", /:1:2 .*Curly quotes/],
  ["a.json", '{"steps": [{"text": "Hi”}]}', /:1:21 .*Curly quotes/],
  ["a.json", '{\n  // note\n  "steps": []}', /:2:3 .*no comments/],
  ["a.yaml", "```yaml\nsteps: []\n```", /:1:1 .*code fence/],
  ["a.json", "```json\n{}\n```", /:1:1 .*code fence/],
  ["a.json", "{'steps': []}", /Single quotes/],
  ["a.json", '{"steps": [], "unchecked": True}', /true, false and null/],
  ["a.json", '{"steps": [],\n}', /:2:1 .*Remove the comma/],
  ["a.json", '{\n\u00a0"steps": []}', /:2:1 .*U\+00A0/],
  ["a.json", '{"when": {"pattern": "no \\d"}}', /write it twice/],
  ["a.yaml", "steps:\n\u00a0\u00a0- text: Hi\n", /:2:1 .*U\+00A0/],
  ["a.yaml", "steps:\n\u00a0\u00a0- tool: t\n\u00a0\u00a0\u00a0\u00a0result: 1\n", /:2:1 .*U\+00A0/],
  ["a.yaml", "steps:\n  - text:\u00a0Hi\n", /:2:5 .*U\+00A0/],
  ["a.yaml", "steps:\n  - text:Hi\n", /:2:5 .*space after the colon/],
  ["a.yaml", 'when: { pattern: "no \\d" }\nsteps: []', /:1:22 .*single quotes/],
  ["a.yaml", say("“Note: hi”"), /Curly quotes/],
  ["a.yaml", `${say("A")}---\n${say("B")}`, /:3:1 .*second document/],
  ["a.yaml", "steps:\n  - text: A\n    text: B\n", /:3:5 .*twice.*new step/],
])("refusal %# of %s names its cause", (file, text, message) => {
  expect(readFile(file, text).scenarios).toEqual([]);
  expect(told(file, text)).toContainEqual(expect.stringMatching(message));
});

test("a fixture with a slip loads, with the warning", () => {
  const { fixtures, problems } = readFixtures(new Map([["shop/fixture.yaml", "description: A\ndata: { zip: 0150 }"]]));
  expect([...fixtures.keys()]).toEqual(["shop"]);
  expect(problems).toMatchObject([{ severity: "warning", line: 2 }]);
});

test("a file full of slips gets twenty warnings", () => {
  const lines = told("a.yaml", args(`{ a: [${"007, ".repeat(500)}] }`));
  expect(lines).toHaveLength(20);
  expect(lines.at(-1)).toContain("left out");
});
