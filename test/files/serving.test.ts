import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, openSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BIN, cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, textOf } from "../support/mock.js";

test("a file saved into a checkout's own responses folder is the user's", async () => {
  const cwd = folderOf({
    "responses/mine.md": "---\nwhen: { keywords: [weather] }\n---\nMine",
    "responses/sampler.md": "---\nwhen: { keywords: [] }\n---\nOver",
  });
  for (const name of ["package.json", "server.js", "dist", "responses"])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const program = join(cwd, "server.js");
  expect((await cli(["list"], { cwd, program })).stdout).toMatch(/^Your scenarios\s+#mine\s+#sampler\s+Bundled/);
  expect((await cli(["run", "weather"], { program })).stdout).toBe("Mine\n");
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd, program });
  writeFileSync(join(cwd, "responses/mine.md"), "Saved");
  await expect.poll(async () => textOf(await ask(mock, "mine"))).toBe("Saved");
});

test("large files reload with their steps, stubs, events and problems", async () => {
  const cwd = folderOf({ "responses/big.yaml": "steps: [text: Small]" });
  const mock = await serving(["--port", "0", "--speed", "instant"], { cwd });
  const save = (name, text) => writeFileSync(join(cwd, "responses", name), text + "# padding\n".repeat(5000));
  save("big.yaml", "steps: [text: Large]\n");
  save("api.yaml", "routes: { GET /api/a: { text: Stub } }\n");
  await expect.poll(async () => textOf(await ask(mock, "big"))).toBe("Large");
  await expect.poll(async () => (await fetch(`${mock.url}/api/a`)).text()).toBe("Stub");
  const events = [
    { type: "RUN_STARTED" },
    ...Array(3000).fill({ type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "é" }),
  ];
  writeFileSync(join(cwd, "responses/take.jsonl"), events.map((event) => JSON.stringify(event)).join("\n"));
  await expect.poll(async () => textOf(await ask(mock, "take"))).toBe("é".repeat(3000));
  save("big.yaml", "\nsteps: [txt: Bad]\n");
  await expect.poll(() => mock.output.stderr).toContain("big.yaml:2:9");
  expect(textOf(await ask(mock, "big"))).toBe("Large");
});

test("hundreds of files that arrive at once are all read", async () => {
  const cwd = folderOf({ "responses/a.md": "A" });
  const mock = await serving(["--port", "0"], { cwd });
  for (let n = 0; n < 600; n++)
    writeFileSync(join(cwd, `responses/n${n}.yaml`), `steps:\n${"  - text: A\n".repeat(40)}`);
  const own = async () => (await (await fetch(`${mock.url}/__mock/scenarios`)).json()).filter((one) => !one.bundled);
  await expect.poll(own).toHaveLength(601);
});

test("a log that cannot be written leaves the server up", async () => {
  const cwd = folderOf({ "responses/a.txt": "This file is warned of.", "read-only.log": "" });
  const stdio = ["ignore", "pipe", openSync(join(cwd, "read-only.log"), "r")];
  const child = spawn(process.execPath, [BIN, "--port", "0", "--speed", "instant"], { cwd, stdio });
  onTestFinished(() => void child.kill());
  const [url] = /http:\S+/.exec(String(await once(child.stdout, "data")));
  expect(textOf(await ask({ url }, "Hi"))).toContain("mock answer");
});

test("a log that nobody reads does not keep the server from stopping", async () => {
  const { child, url } = await serving(["--port", "0", "--speed", "instant"], { env: { LOG_PRETTY: "false" } });
  child.stdout.pause();
  for (let n = 0; n < 300; n++) await ask({ url }, "word ".repeat(400));
  child.kill("SIGINT");
  const ending = await once(child, "exit");
  child.stdout.resume();
  expect(ending).toEqual([0, null]);
});
