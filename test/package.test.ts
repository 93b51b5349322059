import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli, serving } from "./support/cli.js";
import { ROOT } from "./support/files.js";
import { ask, textOf } from "./support/mock.js";

const scratch = mkdtempSync(join(tmpdir(), "agui-mock-package-"));
const [repository, tarball] = [join(scratch, "repository"), join(scratch, "agui-mock.tgz")];
const sh = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;
const tool = (name) => join(ROOT, "node_modules/.bin", name);

async function install(name, source) {
  const project = join(scratch, name);
  mkdirSync(join(project, "responses"), { recursive: true });
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(join(project, "responses/pricing.md"), "It is free.");
  await sh(project, "npm", "install", source, "--no-audit", "--no-fund", "--prefer-offline");
  return project;
}

async function expectToServe(cwd) {
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd, program: "node_modules/.bin/agui-mock" });
  expect(textOf(await ask(mock, "pricing"))).toBe("It is free.");
  expect(JSON.stringify(await ask(mock, "Show me a form"))).toContain("mcp-ui-resource");
  expect((await cli(["init"], { cwd, program: "node_modules/.bin/agui-mock" })).code).toBe(0);
}

let packed;
beforeAll(async () => {
  // From a copy, because packing builds, and other tests are using this checkout's dist/.
  const files = (await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const git = (...args) => sh(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--no-verify", "-m", "A copy");
  symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"), "junction");
  renameSync(join(repository, (await sh(repository, "npm", "pack", "--silent")).trim().split("\n").at(-1)), tarball);
  packed = await install("packed", tarball);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("installed from npm pack, it serves", () => expectToServe(packed));

test("installed from a git URL, it serves", { timeout: 600_000 }, async () => {
  await expectToServe(await install("cloned", `git+${pathToFileURL(repository)}`));
});

test("it loads by require and by import", async () => {
  const script = `Promise.all(["agui-mock", "agui-mock/browser"].flatMap((name) => [require(name), import(name)]))
    .then((modules) => console.log(modules.map((exports) => Object.keys(exports).sort()).join("\\n")))`;
  const [node, browser] = ["defineScenario,mockMiddleware,startMock\n", "createMock,defineScenario\n"];
  expect(await sh(packed, process.execPath, "-e", script)).toBe(node + node + browser + browser);
});

test("its types take a right scenario and reject a wrong one", async () => {
  const source = `
    import { defineScenario, startMock } from "agui-mock";
    import { createMock } from "agui-mock/browser";
    const right = defineScenario({ steps: [{ step: "a", steps: [{ text: "Hi" }, { tool: "t", args: { a: 1 } }] }] });
    export const url: Promise<string> = startMock({ scenarios: { right, md: "Hi" } }).then((mock) => mock.url);
    export const standIn: typeof fetch = createMock({ speed: "instant" }).fetch;
    defineScenario({ steps: [{ step: "a", steps: [{ txt: "Hi" }] }] });
    defineScenario({ steps: [{ text: 5 }] });`;
  for (const name of ["use.mts", "use.cts"]) writeFileSync(join(packed, name), source);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--pretty", "false"];
  const types = ["--typeRoots", join(ROOT, "node_modules/@types")];
  const { stdout } = await sh(packed, tool("tsc"), ...flags, ...types, "use.mts", "use.cts").catch((error) => error);
  expect(stdout.match(/^\S+?\(\d+/gm), stdout).toEqual(["use.cts(7", "use.cts(8", "use.mts(7", "use.mts(8"]);
});

test("publint finds nothing", async () => {
  expect(await sh(scratch, tool("publint"), "run", tarball, "--strict", "--level", "warning")).toContain("All good");
});

test("attw finds nothing", { timeout: 300_000 }, async () => {
  expect(await sh(scratch, tool("attw"), tarball, "--no-definitely-typed")).toContain("No problems found");
});
