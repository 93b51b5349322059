import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { RULE_PAGES, RULES, severityOf } from "../../src/core/protocol/rules.js";
import { SEVERITIES } from "../../src/features/check/changes.js";
import { cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor } from "../support/mock.js";
import { run, sse } from "./streams.js";

const PAGE = readFileSync(join(ROOT, "docs/check.md"), "utf8");

function blocks(language) {
  const found = PAGE.matchAll(new RegExp(`^( *)\`\`\`${language}\\n([^]*?)^ *\`\`\``, "gm"));
  return [...found].map(([, indent, text]) => text.replace(new RegExp(`^${indent}`, "gm"), ""));
}

/** The arguments of each command in a script, aimed at the test's own backend. */
function commandsIn(script, url) {
  const lines = script.replaceAll("http://localhost:8000", url).trim().split("\n");
  return lines.map((line) => [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word).slice(2));
}

const rowsUnder = (heading) =>
  [
    ...PAGE.split(heading)[1]
      .split("\n\n")[0]
      .matchAll(/^\| \[?`.*/gm),
  ].map(([row]) => row.slice(2, -2).split(" | "));

const [SCENARIO, JOB] = blocks("yaml");
const [COMPARING, RECORDING] = blocks("sh");
const project = () => folderOf({ "responses/order.yaml": SCENARIO });

test("the page's steps lead from a scenario to a recording and a passing CI job", async () => {
  const cwd = project();
  const { url } = await mockFor({ scenarios: { "order.yaml": SCENARIO } });
  const recorder = await serving([...commandsIn(RECORDING, url)[0], "--port", "0"], { cwd });
  await ask(recorder, "Good morning");
  expect(readdirSync(join(cwd, "responses"))).toEqual(["good-morning.jsonl", "order.yaml"]);
  const commands = commandsIn(COMPARING + parse(JOB)[0].run, url);
  expect(commands).toHaveLength(4);
  for (const args of commands) expect(await cli(args, { cwd })).toMatchObject({ code: 0, stderr: "" });
});

test("a backend that has drifted gives the output on the page", async () => {
  const { url } = await mockFor({ scenarios: { "order.yaml": SCENARIO.replace("42", '"42"') } });
  expect(await cli(commandsIn(COMPARING, url)[1], { cwd: project() })).toMatchObject({
    code: 1,
    stdout: blocks("text")[0],
  });
});

test("the page's first example is the command's output", async () => {
  const [command, ...output] = blocks("console")[0].split("\n");
  const cwd = folderOf({ "bug.sse": sse(run({ type: "STEP_FINISHED", stepName: "search" })) });
  expect(await cli(command.split(" ").slice(3), { cwd })).toMatchObject({ code: 1, stdout: output.join("\n") });
});

test("the page's rules and severities are the product's", () => {
  const rules = Object.entries(RULES).map(([rule, demand]) => [
    `[\`${rule}\`](${RULE_PAGES[rule].replace(/^docs\/(check.md)?/, "")})`,
    severityOf(rule),
    demand,
  ]);
  expect(rowsUnder("| Rule | Severity |")).toEqual(rules);
  expect(rowsUnder("| Severity | Exit |").map(([name]) => name.slice(1, -1))).toEqual(SEVERITIES);
});
