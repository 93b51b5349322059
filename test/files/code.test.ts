import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";

const saying = (text) => `{ example: "sum", respond: () => ${text} }`;
const module = (text) => `export default ${saying(text)};`;

/** A user's project, with the package installed. */
function project(files) {
  const cwd = folderOf({ "package.json": '{"type": "module"}', ...files });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/agui-mock"), "junction");
  return cwd;
}

test("only NAME.scenario files are run, by run, list, check and diff", async () => {
  const cwd = project({
    "responses/sum.scenario.js": `import { defineScenario } from "agui-mock"; import { two } from "./two.js";
      setInterval(() => {}, 1000);
      export default defineScenario(${saying("String(two + two)")});`,
    "responses/two.js": "export const two = 2;",
    "responses/other.mjs": "process.exit(9);",
  });
  expect(await cli(["run", "sum"], { cwd })).toMatchObject({ code: 0, stdout: "4\n" });
  expect((await cli(["list"], { cwd })).stdout).toMatch(/Your scenarios\s+#sum\s+Bundled/);
  const { url } = await mockFor({ responses: join(ROOT, "starters") });
  for (const path of ["responses", "responses/sum.scenario.js"]) {
    expect((await cli(["check", path], { cwd })).stdout).toContain("1 passed, 0 failed");
    expect((await cli(["diff", path, `${url}/agent`], { cwd })).stdout).toContain("[1/1] sum:");
  }
});

test.each([
  ["sum.scenario.mjs", module],
  ["sum.scenario.js", (text) => `module.exports = ${saying(text)};`],
])("%s reloads, and its last good version outlives a bad save", async (name, source) => {
  const cwd = folderOf({ [`responses/${name}`]: source('"One"') });
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd });
  const answer = async () => textOf(await ask(mock, "sum"));
  expect(await answer()).toBe("One");
  writeFileSync(join(cwd, "responses", name), source('"Two"'));
  await expect.poll(answer).toBe("Two");
  writeFileSync(join(cwd, "responses", name), `\nmissing;\n${source('"Three"')}`);
  await expect.poll(() => mock.output.stderr).toMatch(/sum\.scenario\.m?js:2:\d+ .*missing is not defined/);
  expect(await answer()).toBe("Two");
});

test.each([
  ["export const a = 1;", /a\.scenario\.mjs:1:1 .*no default export/],
  ["export default {", /a\.scenario\.mjs:1:1 .*does not load/],
  ["export default { steps: [{ txt: 'Hi' }] };", /a\.scenario\.mjs:1:1 .*"txt"/],
  ["import 'agui-mock';", /not installed/],
])("the code %j stops the start", async (code, message) => {
  await expect(mockFor({ responses: folderOf({ "a.scenario.mjs": code }) })).rejects.toThrow(message);
});

test("TypeScript runs without a warning where Node strips types, and is refused elsewhere", async () => {
  const source = `const text: string = "Typed";\n${module("text")}`;
  const cwd = folderOf({ "package.json": "{}", "responses/sum.scenario.ts": source });
  expect(await cli(["run", "sum"], { cwd })).toEqual(
    process.features.typescript
      ? { code: 0, stdout: "Typed\n", stderr: expect.stringMatching(/^sum .*success\n$/) }
      : { code: 1, stdout: "", stderr: expect.stringMatching(/^[^\n]*sum\.scenario\.ts.*Node 22\.18 or later.*\n$/) },
  );
});

test("the middleware's first request waits for a slow file", async () => {
  const slow = `await new Promise((resolve) => setTimeout(resolve, 1000));\n${module('"Late"')}`;
  const middleware = mockMiddleware({ responses: folderOf({ "sum.scenario.mjs": slow }), speed: "instant" });
  const server = createServer((request, response) => middleware(request, response, () => response.end()));
  onTestFinished(() => middleware.close().then(() => void server.close()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  expect(textOf(await ask({ url: `http://127.0.0.1:${server.address().port}` }, "sum"))).toBe("Late");
});

test("the CommonJS build runs a module", () => {
  const cwd = project({
    "responses/sum.scenario.js": module('"Required"'),
    "main.cjs": `require("agui-mock").startMock({ speed: "instant" }).then(async (mock) => {
      await (await fetch(mock.url + "/orgs/a/agents/b/answer", { method: "POST", body: '{"q":"sum"}' })).text();
      console.log(mock.runs()[0].scenario);
      await mock.close();
    });`,
  });
  expect(execFileSync(process.execPath, ["main.cjs"], { cwd, encoding: "utf8" })).toBe("sum\n");
});

test("import.meta.glob gives code files as modules, and must be eager", async () => {
  const scenarios = import.meta.glob("./responses/*.scenario.ts", { eager: true });
  expect(textOf(await ask(await mockFor({ scenarios }), "echo"))).toBe("You said echo");
  await expect(mockFor({ scenarios: import.meta.glob("./responses/*.scenario.ts") })).rejects.toThrow(/eager: true/);
});

test.each([
  [
    "a missing comma",
    { "a.scenario.mjs": "export default {\n\n\n  example: 'a'\n  respond: () => 'b' };" },
    /a\.scenario\.mjs:5:/,
  ],
  [
    "a syntax error in an import",
    { "a.scenario.mjs": "import './b.mjs'; export default {};", "b.mjs": "\n\nconst = 1;" },
    /b\.mjs:3: /,
  ],
  ["an alias", { "a.scenario.mjs": "import '@/data';" }, /knows no alias.*relative path/],
  [
    "an unclosed quote",
    { "a.yaml": 'steps:\n  - text: Hi\n  - text: "Open\n  - text: More\n' },
    /a\.yaml:3:11 .*never closed/,
  ],
])("%s is reported where it is", async (_, files, message) => {
  await expect(mockFor({ responses: folderOf(files) })).rejects.toThrow(message);
});

test("an edit of an imported module is said to need a restart", async () => {
  const cwd = folderOf({
    "responses/sum.scenario.mjs": `import { text } from "./text.mjs"; ${module("text")}`,
    "responses/text.mjs": 'export const text = "One";',
  });
  const mock = await serving(["--port", "0"], { cwd });
  writeFileSync(join(cwd, "responses/text.mjs"), 'export const text = "Two";');
  await expect.poll(() => mock.output.stderr).toMatch(/text\.mjs, which has changed.*restart the mock/);
  expect(mock.output.stdout).not.toContain("Reloaded");
});

test("a promise or a timer that a scenario leaves behind is logged, and one that never resolves is named", async () => {
  const cwd = folderOf({
    "responses/sum.scenario.mjs": module('(Promise.reject(Error("Stray")), setTimeout(() => late), "Noted")'),
    "responses/stuck.scenario.mjs": "export default { respond: () => new Promise(() => {}) };",
  });
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd });
  ask(mock, "stuck").catch(() => {});
  await ask(mock, "sum");
  await expect
    .poll(() => mock.output.stderr)
    .toMatch(/serves on: Stray.*late is not defined.*"stuck" has not returned/s);
  expect(textOf(await ask(mock, "sum"))).toBe("Noted");
});

test("an unchanged code file runs once, however many mocks start", async () => {
  const responses = folderOf({ "sum.scenario.mjs": `const at = Math.random(); ${module("String(at)")}` });
  const answer = async () => textOf(await ask(await mockFor({ responses }), "sum"));
  expect(await answer()).toBe(await answer());
});
