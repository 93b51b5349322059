import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";

const MARKDOWN = "---\ndescription: Prices\n---\n\nCafé\n\n- one\n";
const YAML = "steps:\n  - text: |-\n      Café\n\n      - one\n";
const JSON_TEXT = '{"steps": [{"text": "Café\\n\\n- one"}]}\n';
const SAVED_AS = {
  "UTF-8": (text) => text,
  "UTF-8 with a BOM": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "blank lines": (text) => `\n\n${text}\n\n`,
  "UTF-16 LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};

test.each(Object.keys(SAVED_AS))("files saved as %s read like clean ones", async (way) => {
  const files = { "a.md": MARKDOWN, "b.YAML": YAML, "c.yml": YAML, "d.Json": JSON_TEXT, "deep/er/e.MD": MARKDOWN };
  const saved = Object.entries(files).map(([name, text]) => [name, SAVED_AS[way](text)]);
  const mock = await mockFor({ responses: folderOf(Object.fromEntries(saved)) });
  for (const name of "abcde") expect(textOf(await ask(mock, name)), name).toBe("Café\n\n- one");
});

test("keywords, patterns and names work as people write them", async () => {
  const responses = folderOf({
    "a.md": "---\nwhen: { keywords: [404, 3.10] }\n---\nA",
    "b.md": "---\nwhen:\n  keywords: refund, money back\n---\nB",
    "c.md": "---\nwhen:\n  pattern: /order \\d+/i\n---\nC",
    "reset_password.md": "D",
  });
  const mock = await mockFor({ responses });
  const prompts = ["a 404 page", "Python 3.10", "Money back", "refund", "Order 12", "reset password"];
  expect((await Promise.all(prompts.map((prompt) => ask(mock, prompt)))).map(textOf).join("")).toBe("AABBCD");
});

test("READMEs, editors' temporary files and other files are passed over", async () => {
  const junk = [
    "README.md",
    ".#a.md",
    "#a.md#",
    "a.md~",
    ".a.md.swp",
    "~$a.md",
    "._a.md",
    "4913",
    "logo.png",
    ".git/x.json",
  ];
  const responses = folderOf({ "a.md": "A", ...Object.fromEntries(junk.map((name) => [name, "\0"])) });
  const { url } = await mockFor({ responses });
  const listed = await (await fetch(`${url}/__mock/scenarios`)).json();
  expect(listed.filter(({ bundled }) => !bundled).map(({ name }) => name)).toEqual(["a"]);
});

test.each(["my responses (new)", "C:\\Users\\dev\\50% [done]"])("a folder called %s loads", async (name) => {
  const folder = folderOf({ [`${name.replace(":", process.platform === "win32" ? "" : ":")}/a.md`]: "A" });
  const responses = join(folder, readdirSync(folder)[0]);
  expect(textOf(await ask(await mockFor({ responses }), "a"))).toBe("A");
});

test("a folder is loaded once by its real path, and a later folder lies over an earlier one", async () => {
  const folder = folderOf({ "one/a.md": "First", "one/b.md": "B", "two/a.md": "Second" });
  symlinkSync(join(folder, "one"), join(folder, "link"), "junction");
  symlinkSync(join(folder, "one"), join(folder, "one/loop"), "junction");
  const mock = await mockFor({ responses: ["one", "link", "two"].map((name) => join(folder, name)) });
  expect([textOf(await ask(mock, "a")), textOf(await ask(mock, "b"))]).toEqual(["Second", "B"]);
});

const BOMB = Array.from({ length: 9 }, (_, n) => `  l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`).join("\n");
const NESTED_STEP = "steps:\n  - if: { prompt: a }\n    else:\n      - step: a\n        steps:\n          - step: a\n";

test.each([
  ["a.yaml", "steps:\n  - text: Hi\n  - txt: Hi\n", /a\.yaml:3:5 {2}unknown step "txt"\. Did you mean "text"\?/],
  ["a.yaml", "when:\n  keyword: [a]\nsteps: []\n", /a\.yaml:2:3 .*"keyword".*"keywords"/],
  ["a.yaml", "delay: soon\nsteps: []\n", /a\.yaml:1:1 .*delay must be a duration.*"soon"/],
  ["a.yaml", "when: { pattern: '(' }\nsteps: []\n", /a\.yaml:1:9 .*regular expression/],
  ["a.yaml", "faults: drip\nsteps: []\n", /a\.yaml:1:1 .*"drip".*"drop"/],
  ["a.yaml", "steps:\n  - ui: showSimpleHtm\n", /a\.yaml:2:5 .*"showSimpleHtml"/],
  ["a.yaml", "steps:\n  - text: a: b\n", /a\.yaml:2:\d+ .*quotes/],
  ["a.yaml", "steps:\n  - tool: t\n    args:\n      q: {{prompt}}\n", /a\.yaml:4:\d+ .*in quotes/],
  ["a.yaml", NESTED_STEP, /a\.yaml:6:13 .*unchecked: true/],
  ["a.yaml", "steps:\n  - state: {}\n  - patch: [{ op: remove, path: /x }]\n", /a\.yaml:3:5 .*\/x/],
  ["a.yaml", `steps: []\nresult:\n  l0: &l0 [x]\n${BOMB}\n`, /a\.yaml:4:\d+ .*alias/i],
  ["a.json", '{\n  "steps": [],\n}', /a\.json:3:1 .*not valid JSON/],
  ["a.json", '{\n  "steps": [{ "text": 5 }]\n}', /a\.json:2:15 .*but is 5/],
  ["a.md", "---\nsteps: []\n---\nHi", /a\.md:2:1 .*\.yaml/],
  ["a.md", "", /a\.md:1:1 .*empty/],
  ["a.md", Buffer.from("Caf\xe9", "latin1"), /a\.md:1:1 .*UTF-8/],
  ["a.md", "word ".repeat(5.3e6), /a\.md:1:1 .*25 MB/],
])("bad file %# (%s) is refused with its place", async (name, content, message) => {
  await expect(mockFor({ responses: folderOf({ [name]: content }) })).rejects.toThrow(message);
});

test("the check at load goes on past a step that waits for a server, and finds a mistake after it", async () => {
  const steps = [{ mcp: { tool: "look" } }, { event: { type: "STEP_FINISHED", stepName: "never" } }];
  await expect(mockFor({ scenarios: { late: { steps } } })).rejects.toThrow(/"never", which is not open/);
});
