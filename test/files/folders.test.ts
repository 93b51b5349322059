import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readEnvFile } from "../../src/node/files.js";
import { ScenarioStore } from "../../src/node/scenario-store.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, runInput, textOf } from "../support/mock.js";

function storeOf(files) {
  const store = new ScenarioStore([folderOf(files)], () => {});
  const own = [...store.scenarios.entries].filter(([, { bundled }]) => !bundled).map(([name]) => name);
  return { own, told: Object.fromEntries(store.problems.map(({ file, message }) => [basename(file), message])) };
}

test("responses/.bundled lists what is shipped", async () => {
  const names = (folder) => readdirSync(join(ROOT, folder)).filter((name) => !name.startsWith(".") && name !== "ui");
  const shipped = [...names("responses"), ...names("responses/ui").map((name) => `ui/${name}`)].sort();
  await expect(`${shipped.join("\n")}\n`).toMatchFileSnapshot(join(ROOT, "responses/.bundled"));
});

test("a file that may be meant as a scenario, and is not read, gets a warning", () => {
  const meant = ["a.txt", "b.markdown", "c.md.txt", "d", "e.js", "f.scenario.cjs", "#g.md", "ui/h.md"];
  const others = ["README.txt", "logo.png", "a.md~", "a.md.bak", "#a.md#", ".notes.txt", "_notes.txt", "index.ts"];
  const { own, told } = storeOf(Object.fromEntries([...meant, ...others].map((name) => [name, "Hi"])));
  expect(own).toEqual([]);
  expect(Object.keys(told).sort()).toEqual(meant.map((name) => basename(name)).sort());
  expect([told["c.md.txt"], told["e.js"]]).toEqual([
    expect.stringContaining("name it c.md."),
    expect.stringContaining("e.scenario.js"),
  ]);
});

test("an example that picks another scenario gets a warning at its line", () => {
  const responses = folderOf({ "fees.yaml": "description: Fees\nexample: What does it cost?\nsteps: []" });
  expect(new ScenarioStore([responses], () => {}).problems).toMatchObject([
    { severity: "warning", line: 2, message: expect.stringContaining('picks "default"') },
  ]);
});

test("a JSON list is a recording only if it holds an event", () => {
  const { own, told } = storeOf({ "staff.json": '[{"type": "OWNER"}]', "cut.json": '[{"type": "RunStarted"}]' });
  expect(own).toEqual(["cut"]);
  expect(told["staff.json"]).toMatch(/ignored.*stub/);
});

test.each(["  # note", "   ", "\t", "\t# A=9", "EMPTY= "])("the .env line %j costs no variable", (line) => {
  const file = join(folderOf({ ".env": `A=1\n${line}\n\tB\t= "x\n  y"\nC=3` }), ".env");
  expect(readEnvFile(file)).toEqual({ A: "1", B: "x\n  y", C: "3", ...(line.includes("EMPTY") && { EMPTY: "" }) });
});

test("a .env line that is dropped or cut gets a warning, which does not quote it", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  readEnvFile(join(folderOf({ ".env": 'set KEY=hush\nB=hu#sh\nC=1 # fine\nD="two\nlines"' }), ".env"));
  const lines = write.mock.calls.map(([line]) => String(line));
  expect(lines).toEqual([expect.stringMatching(/:1:1 .*NAME=value/), expect.stringMatching(/:2:1 .*quotes/)]);
  expect(lines.join()).not.toMatch(/hu#?sh/);
});

const stub = (text) => `routes:\n  GET /api/me: { text: ${text} }\n`;
const me = async ({ url }) => (await fetch(`${url}/api/me`)).text();

test("stub files serve, reload, and give way to later folders and to code", async () => {
  const [one, two] = [folderOf({ "me.yaml": stub("one"), "me.md": "An answer" }), folderOf({ "a.yaml": stub("two") })];
  const mock = await mockFor({ responses: [one, two] });
  expect([await me(mock), textOf(await ask(mock, "me"))]).toEqual(["two", "An answer"]);
  writeFileSync(join(two, "a.yaml"), stub("saved"));
  await expect.poll(() => me(mock)).toBe("saved");
  const inline = await mockFor({ responses: [one], scenarios: { "./r/a.yaml": stub("inline") } });
  expect(await me(inline)).toBe("inline");
  inline.use({ scenarios: { "./r/a.json": { default: { routes: { "GET /api/me": { text: "used" } } } } } });
  expect(await me(inline)).toBe("used");
});

test.each([
  [{ "a.yaml": stub("A"), "b.yaml": stub("B") }, /b\.yaml:1:1 .*GET \/api\/me.*a\.yaml/],
  [{ "a.yaml": "routes:\n  GET /a:\n    status: ok\n" }, /a\.yaml:3:5 .*status/],
  [{ "a.yaml": `${stub("A")}delay: 1s` }, /a\.yaml:3:1 .*unknown field "delay"/],
  [{ "a.yaml": "routes: [agent]\nsteps: []" }, /a\.yaml:1:1 .*unknown field "routes"/],
])("bad stub files %# are refused with their place", async (files, message) => {
  await expect(mockFor({ responses: folderOf(files) })).rejects.toThrow(message);
});

function harOf(...prompts) {
  const entries = prompts.map((prompt) => {
    const ids = { threadId: "t1", runId: "r1" };
    const events = [
      { type: "RUN_STARTED", ...ids },
      { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: `About ${prompt}` },
      { type: "RUN_FINISHED", ...ids },
    ];
    const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
    return {
      request: { method: "POST", url: "http://localhost/agent", postData: { text: JSON.stringify(runInput(prompt)) } },
      response: { status: 200, content: { mimeType: "text/event-stream", text } },
    };
  });
  return JSON.stringify({ log: { version: "1.2", entries } });
}

test("a HAR file gives a scenario for each turn, and a bad one does not stop the mock", async () => {
  const files = { "chat.har": harOf("tea", "milk"), "cut.har": "{", "solo.har": harOf("jam"), "solo.md": "Mine" };
  const { own, told } = storeOf(files);
  expect(own.sort()).toEqual(["chat-1", "chat-2", "solo"]);
  expect(Object.keys(told)).toEqual(["cut.har", "solo.har"]);
  const mock = await mockFor({ responses: folderOf(files) });
  const answers = await Promise.all(["milk", "#chat-1", "#solo"].map((prompt) => ask(mock, prompt)));
  expect(answers.map(textOf)).toEqual(["About milk", "About tea", "Mine"]);
});
