import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codeIn } from "../../test/docs/pages.js";
import { cli, serving } from "../../test/support/cli.js";
import { clientFor, runClient } from "../../test/support/client.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { textOf } from "../../test/support/mock.js";
import { aimock, callsOf, httpServer, KEY, project, TEST_SERVER } from "./setup.js";

const BANKING = join(ROOT, "examples/banking");
const CONFIG = ["--mcp-config", "mcp.json"];

const commandsOf = (page) =>
  codeIn(page, "sh")
    .flatMap((block) => block.trim().split("\n"))
    .map((line) =>
      [...line.replace("npx agui-mock ", "").matchAll(/"(.*?)"|\S+/g)].map(([word, quoted]) => quoted ?? word),
    );

test("each banking scenario answers from the real server, and suggests questions that pick another", async () => {
  const mock = await serving(["--port", "0", "--speed", "instant", ...CONFIG], { cwd: BANKING });
  const rows = [...readFileSync(join(BANKING, "README.md"), "utf8").matchAll(/^\| (.+) \| `(.+?)` \| (.+) \|$/gm)];
  const facts = [
    /\$5,000\.00 .* scores \*\*90\*\*.*Hold it/s,
    /\$400,000\.00.*\$2,528\.27/s,
    /5 payments, of \*\*\$3,192\.25/,
    /Example Electric.*safe to pay/s,
  ];
  expect(rows).toHaveLength(4);
  for (const [index, [, prompt, scenario, calls]] of rows.entries()) {
    const { events, error, warnings } = await runClient(clientFor(`${mock.url}/agent`, prompt));
    expect([error, warnings]).toEqual([undefined, []]);
    expect(textOf(events)).toMatch(facts[index]);
    expect(textOf(events)).not.toContain("{{");
    expect(rows.map((row) => row[1])).toEqual(expect.arrayContaining(events.at(-2).value.questions));
    const run = (await (await fetch(`${mock.url}/__mock/runs`)).json()).at(-1);
    const mcpCalls = calls.split(", ").map((name) => ({ name: name.slice(1, -1), status: "ok" }));
    expect(run).toMatchObject({ scenario, mcpCalls });
  }
});

test.each([
  ["was simulated", { fallback: 1, server: "absent" }, /MCP tool refuse on absent: simulated, \d+ ms/],
  ["failed", { args: {} }, /MCP tool refuse on test: failed, \d+ ms/],
])("run --all fails for a call that %s, unless that is allowed", async (_, more, line) => {
  const cwd = project({ test: TEST_SERVER }, callsOf(["refuse"], more));
  const strict = await cli(["run", "--all", ...CONFIG], { cwd });
  expect([strict.code, strict.stdout]).toEqual([1, expect.stringMatching(/FAIL {2}call-refuse.*--allow-mcp-failures/)]);
  const lenient = await cli(["run", "--all", "--allow-mcp-failures", ...CONFIG], { cwd });
  expect([lenient.code, lenient.stdout]).toEqual([0, expect.stringMatching(line)]);
});

test("the first example of the page on MCP servers works as written", async () => {
  const page = "docs/mcp-servers.md";
  const cwd = folderOf({ "responses/add.yaml": codeIn(page, "yaml")[0], "mcp.json": codeIn(page, "json")[0] });
  symlinkSync(join(ROOT, "e2e/node_modules"), join(cwd, "node_modules"), "junction");
  const outputs = [];
  for (const args of commandsOf(page)) outputs.push(await cli(args, { cwd }));
  expect(outputs).toMatchObject(
    [/get-sum/, /says: The sum of 2 and 3 is 5\.\nMCP tool get-sum on everything: ok, \d+ ms/, /0 failed/].map(
      (pattern) => ({ code: 0, stdout: expect.stringMatching(pattern) }),
    ),
  );
});

test("that page's file of several servers works as written", async () => {
  const server = await httpServer("modern");
  const cwd = folderOf({ "mcp.json": codeIn("docs/mcp-servers.md", "jsonc")[0], ".env": "SHOP_TOKEN=shop-token" });
  const { code, stdout } = await cli(["list", "--mcp", "--env", ".env", ...CONFIG], {
    cwd,
    env: { SHOP_URL: server.url },
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining("shop: tools")]);
  expect(server.requests[0].headers.authorization).toBe("Bearer shop-token");
});

test("the example of the page on models works, with the test's own endpoint and key", async () => {
  const model = await aimock();
  model.onToolResult("call_1", { content: "There it is." });
  model.onMessage("simple HTML page", { toolCalls: [{ id: "call_1", name: "showSimpleHtml", arguments: "{}" }] });
  const cwd = folderOf({ "llm.env": codeIn("docs/llm.md", "ini")[0] });
  const { code, stdout } = await cli(commandsOf("docs/llm.md")[0], {
    cwd,
    env: { LLM_URL: model.url, LLM_API_KEY: KEY },
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/custom mcp-ui-resource.*There it is\./s)]);
  expect(model.bodies()[0].model).toBe("your-model");
});
