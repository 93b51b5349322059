import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, serving } from "../../test/support/cli.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { ask, textOf } from "../../test/support/mock.js";
import { copyCheckout } from "./install.js";

test("the dev script serves with no build, and restarts when the source or the console is saved", async () => {
  const cwd = folderOf();
  await copyCheckout(cwd);
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const { scripts } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  // It runs without npm and a shell between, so that ending this one process ends the watcher.
  const [tool, ...args] = scripts.dev.replaceAll('"', "").split(" ");
  const dev = await serving([...args, "--port", "0", "--speed", "instant"], {
    cwd,
    program: `node_modules/.bin/${tool}`,
  });
  expect(textOf(await ask(dev, "Hi"))).toContain("mock answer");
  const patient = { timeout: 120_000 };

  appendFileSync(join(cwd, "src/cli/main.ts"), 'console.log("A changed source");\n');
  await expect.poll(() => dev.output.stdout, patient).toMatch(/A changed source.*http:/s);

  const page = join(cwd, "src/console/index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace("<title>", "<title>A changed console"));
  const latestUrl = () => dev.output.stdout.match(/http:\/\/localhost:\d+/g).at(-1);
  await expect.poll(async () => (await fetch(latestUrl())).text(), patient).toContain("A changed console");
}, 300_000);

test("node server.js runs an edit of the source", async () => {
  const cwd = folderOf();
  await copyCheckout(cwd);
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const start = () => cli(["--version"], { cwd, program: "server.js" });
  await start();
  expect((await start()).stderr).toBe("");
  appendFileSync(join(cwd, "src/cli/main.ts"), 'console.log("A changed source");\n');
  expect((await start()).stdout).toContain("A changed source");
}, 300_000);
