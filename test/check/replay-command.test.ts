import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { cli, serving } from "../support/cli.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { folderOf, ROOT } from "../support/files.js";
import { textOf } from "../support/mock.js";
import { clientReading, START, sse } from "./streams.js";

const SAMPLE = readFileSync(join(ROOT, "test/check/samples/version-1.jsonl"), "utf8");

test("a newer format version is refused, with the way out", async () => {
  const cwd = folderOf({ "responses/new.jsonl": SAMPLE.replace(":1,", ":2,") });
  for (const args of [
    ["--port", "0"],
    ["check", "responses/new.jsonl"],
    ["diff", "responses/new.jsonl", "responses/new.jsonl"],
  ]) {
    const { code, stdout, stderr } = await cli(args, { cwd });
    expect([code, stdout + stderr]).toEqual([
      1,
      expect.stringMatching(/new\.jsonl.*format version 2.*Update agui-mock/),
    ]);
  }
});

test("an illegal recording loads with a warning, and the client rejects it as it did the backend", async () => {
  const text = sse([START, { type: "RUN_ERROR", error: "Oops" }]);
  const { url, output } = await serving(["--port", "0"], { cwd: folderOf({ "responses/bug.sse": text }) });
  await expect.poll(() => output.stderr).toMatch(/bug\.sse:3:1 {2}warning: RUN_ERROR: message is missing/);
  const { error } = await runClient(clientFor(`${url}/agent`, "#bug"));
  expect(error.message).toBe((await runClient(clientReading(text))).error.message);
});

test("the browser build replays a recording", async () => {
  const { fetch } = createMock({ scenarios: { "x.jsonl": SAMPLE }, speed: "instant" });
  const runs = await converse(clientFor("http://localhost/agent", "Close my account", { fetch }));
  expect(runs.map(({ events }) => textOf(events))).toEqual(["Are you sure?", "It is closed."]);
});
