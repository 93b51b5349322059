import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS, SERVE } from "../../src/cli/commands/index.js";
import { backendOf, findingsIn, run, say } from "../check/streams.js";
import { serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";

const PAGE = readFileSync(join(ROOT, "docs/record.md"), "utf8");
const block = (language) => PAGE.split(`\`\`\`${language}\n`)[1].split("```")[0];

test("the page's command records a turn that the mock then replays", async () => {
  const backend = await backendOf(() => run(say("m", "Morning!")));
  const args = block("sh").replace("http://localhost:8000", backend.url).trim().split(" ").slice(2);
  const cwd = folderOf();
  await ask(await serving([...args, "--port", "0"], { cwd }), "Good morning");
  await backend.stop();
  expect(textOf(await ask(await serving(["--port", "0"], { cwd }), "Good morning"))).toBe("Morning!");
});

test("the page's recording is legal, and replays", async () => {
  expect(await findingsIn(block("jsonl"))).toEqual([]);
  expect(textOf(await ask(await mockFor({ scenarios: { "a.jsonl": block("jsonl") } }), "Hi"))).toBe("Hello!");
});

test("the page lists the flags of record", () => {
  const record = COMMANDS.find(({ name }) => name === "record");
  const flags = Object.keys(record.flags);
  expect(PAGE.match(/(?<=^\| `--)[\w-]+/gm).sort()).toEqual(
    flags.filter((flag) => record.flags[flag] !== SERVE.flags[flag]).sort(),
  );
});
