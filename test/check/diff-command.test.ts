import { expect, test } from "vitest";
import { formatRecording } from "../../src/core/recordings/format.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { ANSWER, mockFor } from "../support/mock.js";
import { backendOf, custom, jsonl, run, say, sse } from "./streams.js";

const hello = run(say("m", "Hello"));
const valued = (value) => run(custom("c", value));

test("two recordings are compared whatever their form, and only a breaking change exits 1", async () => {
  const cwd = folderOf({
    "a.jsonl": jsonl(valued({ id: 1 })),
    "b.sse": sse(valued({ id: "1" })),
    "c.txt": sse(valued({ id: 1, more: 2 })),
  });
  const { code, stdout } = await cli(["diff", "a.jsonl", "b.sse", "--json"], { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    severity: "breaking",
    changes: [{ severity: "breaking", path: "custom.c.id", message: 'id was an integer (1), is a string ("1").' }],
  });
  expect(await cli(["diff", "a.jsonl", "c.txt"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Severity: compatible"),
  });
});

const order = (id) => `example: Find my order\nsteps:\n  - { tool: find, args: { id: ${id} }, result: {} }\n`;

test("a folder is compared with a backend, scenario by scenario, with progress", async () => {
  const backend = await mockFor({ responses: folderOf({ "order.yaml": order('"1"') }) });
  const files = {
    "order.yaml": order(1),
    "pricing.md": "It is free.",
    "secret.md": "---\nwhen: { keywords: [] }\n---\nHidden.",
    "taped.jsonl": formatRecording({ route: "agent", prompt: "Good morning", events: hello }),
  };
  const { code, stdout, stderr } = await cli(["diff", folderOf(files), `${backend.url}/agent`, "--json"]);
  expect(stderr.trim().split("\n")).toEqual([
    "[1/4] order: breaking",
    "[2/4] pricing: cosmetic",
    "[3/4] secret: skipped, as it has no example or keyword",
    "[4/4] taped: cosmetic",
  ]);
  expect(backend.runs().map(({ prompt }) => prompt)).toEqual(["Find my order", "pricing", "Good morning"]);
  expect([code, JSON.parse(stdout).severity, JSON.parse(stdout).changes[0].path]).toEqual([
    1,
    "breaking",
    "order: tool.find.args.id",
  ]);
});

test("--reply takes the comparison past an interrupt", async () => {
  const refund = (last) => ({ "refund.yaml": `steps:\n  - interrupt: { reason: consent }\n  - ${last}\n` });
  const backend = await mockFor({ responses: folderOf(refund("text: Done")) });
  const args = ["diff", "refund.yaml", `${backend.url}/agent`];
  const cwd = folderOf(refund("{ custom: receipt, value: 1 }"));
  expect(await cli(args, { cwd })).toMatchObject({ code: 0 });
  expect(await cli([...args, "--reply", "true"], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"receipt" is missing'),
  });
});

test("the answer route's URL serves for follow-ups too", async () => {
  const responses = folderOf({ "a.md": "One.", "b.md": "---\nwhen: { routes: [follow-up] }\n---\nTwo." });
  const backend = await mockFor({ responses });
  expect(await cli(["diff", responses, backend.url + ANSWER])).toMatchObject({ code: 0 });
  expect(backend.runs().map(({ route }) => route)).toEqual(["answer", "answer", "follow-up"]);
});

test("a backend that answers with plain JSON is an architectural change", async () => {
  const { url } = await backendOf((response) => void response.end('{"answer":"Hi"}'));
  expect(await cli(["diff", folderOf({ "a.md": "One." }), url])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("a: architectural"),
  });
});

test("a folder with nothing to compare fails, and wrong operands are wrong use", async () => {
  const { url } = await backendOf(() => hello);
  const cwd = folderOf({ "a.jsonl": jsonl(hello), "a.md": "Hi" });
  expect(await cli(["diff", folderOf(), url])).toMatchObject({ code: 1, stderr: expect.stringContaining('"example"') });
  for (const operands of [["a.jsonl"], ["a.jsonl", "none.jsonl"], [".", "a.jsonl"], ["a.md", "a.jsonl"], [url, "."]])
    expect((await cli(["diff", ...operands], { cwd })).code).toBe(2);
});
