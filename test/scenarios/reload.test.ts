import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serving } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { ask, textOf } from "../support/mock.js";

async function start(files) {
  const cwd = folderOf(files);
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd });
  const path = (name) => join(cwd, "responses", name);
  return { ...mock, path, answer: async (prompt) => textOf(await ask(mock, prompt)) };
}

test("the request after a save uses it, also when the editor renames over the file", async () => {
  const { path, answer } = await start({ "responses/pricing.md": "Version 0" });
  for (let version = 1; version <= 20; version++) {
    writeFileSync(path(version % 2 ? "pricing.md" : "pricing.md.tmp"), `Version ${version}`);
    if (version % 2 === 0) renameSync(path("pricing.md.tmp"), path("pricing.md"));
    expect(await answer("pricing")).toBe(`Version ${version}`);
  }
});

test("a folder made after the start is read, and a deleted file gives way to the bundled one", async () => {
  const { path, answer } = await start({});
  mkdirSync(path("sales"), { recursive: true });
  writeFileSync(path("sales/default.md"), "Mine.");
  await expect.poll(() => answer("Hi")).toBe("Mine.");
  rmSync(path(""), { recursive: true });
  await expect.poll(() => answer("Hi")).toContain("mock answer");
});

test.each([
  ["empty", "", "a.yaml:1:1"],
  ["half-written", "steps:\n  - text: 'Hal", "a.yaml:2:"],
])("a save that is %s is reported, and the last good version keeps serving", async (_, text, place) => {
  const { path, answer, output } = await start({ "responses/a.yaml": "steps: [text: Good]" });
  writeFileSync(path("a.yaml"), text);
  await expect.poll(() => output.stderr).toContain(place);
  expect(await answer("a")).toBe("Good");
  writeFileSync(path("a.yaml"), "steps: [text: Better]");
  await expect.poll(() => answer("a")).toBe("Better");
});

test("a folder that is deleted and made again is still watched", async () => {
  const { path, output } = await start({ "responses/sales/a.md": "One" });
  rmSync(path("sales"), { recursive: true });
  mkdirSync(path("sales"));
  writeFileSync(path("sales/a.md"), "Two");
  await expect.poll(() => output.stdout).toContain("Reloaded");
  writeFileSync(path("sales/a.md"), "");
  await expect.poll(() => output.stderr).toContain("a.md:1:1");
});

test("a file that is moved away and comes back empty keeps its last good version", async () => {
  const { path, answer, output } = await start({ "responses/a.md": "Good" });
  renameSync(path("a.md"), path("a.md~"));
  await expect.poll(() => output.stdout).toContain("Reloaded");
  writeFileSync(path("a.md"), "");
  await expect.poll(() => output.stderr).toContain("a.md:1:1");
  expect(await answer("a")).toBe("Good");
});
