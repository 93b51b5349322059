import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { ANSWER, ask, eventsOf, mockFor, post, runInput } from "../support/mock.js";

async function pickedBy(options, ...prompts) {
  const mock = await mockFor(options);
  for (const prompt of prompts) await (await post(`${mock.url}/agent`, runInput(prompt))).text();
  return mock.runs().map(({ scenario }) => scenario);
}

const saying = (when) => ({ when, steps: [{ text: "Mine." }] });

test("a user's own words beat the bundled error, which any other prompt with the word still gets", async () => {
  const scenarios = {
    card: saying({ keywords: ["card error"] }),
    "error-codes": "Mine.",
    sync: saying({ pattern: "sync error \\d+" }),
    prices: saying({ pattern: "price.*" }),
  };
  const prompts = ["A card error?", "List the error codes", "sync error 12", "prices error", "error"];
  expect(await pickedBy({ scenarios }, ...prompts)).toEqual(["card", "error-codes", "sync", "error", "error"]);
});

test("a user's phrase with the word disabled leaves follow-ups on", async () => {
  const { url } = await mockFor({ scenarios: { locked: saying({ keywords: ["account disabled"] }), fees: "Mine." } });
  const isOn = async (q) => (await eventsOf(post(url + ANSWER, { q })))[1].value.followUpEnabled;
  expect([await isOn("Why is my account disabled?"), await isOn("fees disabled")]).toEqual([true, false]);
});

test("with a default of one's own, a bundled scenario is picked only by its name", async () => {
  const prompts = ["Is rain weather a reason for delay?", "#weather", "error", "Show me a form"];
  expect(await pickedBy({ scenarios: { default: "Mine." } }, ...prompts)).toEqual([
    "default",
    "weather",
    "error",
    "default",
  ]);
});

test("under strict too", async () => {
  const mock = await mockFor({ strict: true });
  await expect(ask(mock, "What about the weather?")).rejects.toThrow("404");
  expect(await pickedBy({ strict: true }, "#weather in Porto", "error")).toEqual(["weather", "error"]);
});

test("a file that replaces a bundled one is picked by its name on every route, and by what it inherits", async () => {
  const mock = await mockFor({ scenarios: { weather: "Mine.", "parallel-tools": "Mine." } });
  await eventsOf(post(mock.url + ANSWER, { q: "How is the weather?" }));
  await ask(mock, "Use parallel tools");
  expect(mock.runs().map(({ scenario }) => scenario)).toEqual(["weather", "parallel-tools"]);
});

test("check warns of each scenario that no prompt can pick, and names what beats it", async () => {
  const cwd = folderOf({
    "a-fees.md": "---\nkeywords: [fees]\n---\nOne.",
    "b-fees.md": "---\nkeywords: [fees]\n---\nTwo.",
    "late.yaml": "when: { routes: answer, turn: 3 }\nsteps: []",
    "next.yaml": "when: { after: a-fee }\nsteps: []",
    "quiet.yaml": "keywords: []\nsteps: []",
  });
  const { stdout } = await cli(["check", "."], { cwd });
  expect(stdout).toMatch(/b-fees\.md:2.*no keyword picks this scenario: "fees" picks "a-fees"/);
  expect(stdout).toMatch(/late\.yaml:1.*no prompt can pick/);
  expect(stdout).toMatch(/next\.yaml:1.*Did you mean "a-fees"/);
  expect(stdout).not.toMatch(/(quiet\.yaml|a-fees\.md):\d/);
});

test.each([
  "Style it:\n```css\n#cancel { color: red }\n```",
  "Why does `#drop` or ``a ` #fail`` not work?",
  "~~~\n#weather\n~~~",
  "Cut off:\n```\n#fail",
])("a tag in code is text: %j", async (prompt) => {
  const mock = await mockFor({ scenarios: { default: "Mine." } });
  await ask(mock, prompt);
  expect(mock.runs()).toMatchObject([{ prompt, faults: [], scenario: "default" }]);
});

test("a tag after code, or after a lone backtick, is a trigger", async () => {
  const mock = await mockFor();
  for (const prompt of ["`a` #tiny", "```\na\n```\n#tiny", "it`s #tiny"]) await ask(mock, prompt);
  expect(mock.runs().map(({ faults }) => faults)).toEqual([["tiny"], ["tiny"], ["tiny"]]);
});

test("a project's own JSON in the folder is passed over, but a misspelled scenario stops the mock", async () => {
  const other = folderOf({
    "user.json": '{"name": "Kim", "description": "A user"}',
    "a.yaml": "description:\nsteps: []",
  });
  expect(await cli(["run", "Hi", "--responses", other])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/user\.json.*ignored/),
  });
  expect((await cli(["run", "Hi", "--responses", folderOf({ "a.json": '{"stepz": []}' })])).code).toBe(1);
});
