import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";

const _YAML = "steps:\n  - text: |-\n      Café\n\n      - one\n";

test("at start-up, bad files stop the program with every problem", async () => {
  const cwd = folderOf({
    "responses/a.yaml": "steps:\n  - txt: Hi\n  - wait: soon\n",
    "responses/b.md": "One",
    "responses/more/B.yaml": "steps: []",
  });
  const { code, stdout, stderr } = await cli(["--port", "0"], { cwd });
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr.replaceAll("\\", "/").trim().split("\n")).toEqual([
    expect.stringMatching(/^responses\/a\.yaml:2:5 /),
    expect.stringMatching(/^responses\/a\.yaml:3:5 /),
    expect.stringMatching(/^responses\/more\/B\.yaml:1:1 .*responses\/b\.md/),
  ]);
});

test("a trigger that YAML reads as a comment, and a file named like a fault, get warnings", async () => {
  const cwd = folderOf({ "responses/a.yaml": "example: Hi #slow\nsteps: [] #note\n", "responses/drop.md": "Mine." });
  const { code, stdout, stderr } = await cli(["run", "#drop"], { cwd });
  expect([code, stdout]).toEqual([0, "Mine.\n"]);
  expect(stderr.match(/\w+\.\w+:\d+:\d+ +warning: .*?#\w+/g)).toEqual([
    "a.yaml:1:13  warning: YAML reads #slow",
    "drop.md:1:1  warning: #drop",
  ]);
});

test("a text that a comment cuts short gets a warning, and a bundled name does not", async () => {
  const cwd = folderOf({
    "responses/a.yaml": "#note\nsteps: # note\n  - text: Order #1234 has shipped",
    "responses/plan.md": "Mine.",
    "responses/default.md": "Mine.",
  });
  expect((await cli(["list"], { cwd })).stderr.trim().split("\n")).toEqual([
    expect.stringContaining("a.yaml:3:17  warning: YAML reads #1234"),
  ]);
});

test("the JSON Schema takes every bundled scenario, and refuses a wrong step at any depth", () => {
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(join(ROOT, "dist/scenario.schema.json"))));
  const files = readdirSync(join(ROOT, "responses")).filter((name) => name.endsWith(".yaml"));
  expect(files.length).toBeGreaterThan(10);
  for (const name of files)
    expect(isValid(parse(readFileSync(join(ROOT, "responses", name), "utf8"))), name).toBe(true);
  expect(isValid({ steps: [{ step: "a", steps: [{ txt: "Hi" }] }] })).toBe(false);
  expect(isValid({ steps: [], when: { routes: ["chat"] } })).toBe(false);
});
