import { mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/files.js";
import { copyCheckout, expectToServe, install, sh } from "./install.js";

const scratch = mkdtempSync(join(tmpdir(), "agui-mock-package-"));
const [copy, tarball, packed] = ["copy", "agui-mock.tgz", "project"].map((name) => join(scratch, name));
const tool = (name) => join(ROOT, "node_modules/.bin", name);

beforeAll(async () => {
  await copyCheckout(copy);
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  renameSync(join(copy, (await sh(copy, "npm", "pack", "--silent")).trim().split("\n").at(-1)), tarball);
  await install(packed, tarball);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("installed from npm pack, it serves", () => expectToServe(packed));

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
