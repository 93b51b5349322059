import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";

const RESPONSES = join(ROOT, "test/released/responses");
const SETTINGS = "--env a.env --mcp-config mcp.json";
const RUNS = `${SETTINGS} --responses mine --speed instant --seed 7 --faults named --log-level warn`;
const SERVER = `${RUNS} --port 0 --host 127.0.0.1 --allow-origin https://app.example --allow-host mock.example`;
const LIVE = '--header X-Team:a --body {"tools":[]} --reply {"approved":true} --timeout 30s --json';

const project = () =>
  folderOf({
    "a.env": "LOG_PRETTY=false\n",
    "mcp.json": '{"mcpServers": {}}',
    "mine/tea.md": "---\nexample: tea\n---\nGreen.",
  });

async function succeeds(line, options = {}) {
  const { code, stdout, stderr } = await cli(line.split(" "), { cwd: project(), ...options });
  expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

test.each(["serve ", ""])("'%s' takes its released flags", async (command) => {
  const mock = await serving((command + SERVER).split(" "), { cwd: project() });
  expect(textOf(await ask(mock, "tea"))).toBe("Green.");
  const runs = await fetch(`${mock.url}/__mock/runs`, { headers: { origin: "https://app.example" } });
  expect(await runs.json()).toMatchObject([{ faults: ["named"] }]);
});

test("record, check and diff take their released flags", async () => {
  const { url } = await mockFor({ scenarios: { tea: "Green." } });
  const cwd = project();
  await ask(await serving(`record ${SERVER} --upstream ${url} --out taken`.split(" "), { cwd }), "coffee");
  await expect.poll(() => readdirSync(join(cwd, "taken"))).toEqual(["coffee.jsonl"]);
  const checked = JSON.parse(await succeeds(`check ${url}/agent --prompt tea ${LIVE}`));
  expect(checked).toMatchObject([{ source: expect.any(String), ok: true, problems: expect.any(Array) }]);
  expect(JSON.parse(await succeeds(`diff mine ${url}/agent ${LIVE} ${SETTINGS}`))).toBeTypeOf("object");
});

test.each([
  ["--help", "serve"],
  ["-h", "serve"],
  ["help", "serve"],
  ["run --help", "--route"],
  ["--version", /^\d+\.\d+\.\d+/],
  ["-v", /^\d+\.\d+\.\d+/],
  ["init fresh", "fresh"],
  [`list ${SETTINGS} --responses mine`, "tea"],
  [`run tea ${RUNS} --json --route answer`, '"delta":"Green'],
  ["run --all --allow-mcp-failures --responses mine", "tea"],
])("agui-mock %s works", async (line, printed) => {
  expect(await succeeds(line)).toMatch(printed);
});

test("mcp takes its released flags", async () => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  expect(await succeeds("mcp --responses mine --env a.env --log-level warn", { input })).toContain("serverInfo");
});

test("check passes a released recording, fails a broken stream with 1, and wrong use with 2", async () => {
  expect((await cli(["check", join(RESPONSES, "recordings/book-a-table.jsonl")])).code).toBe(0);
  expect((await cli(["check", "-"], { input: '{"type":"STEP_FINISHED","stepName":"a"}\n' })).code).toBe(1);
  expect((await cli(["check", "--no-such"])).code).toBe(2);
});

test("PORT, HOST, LOG_LEVEL and LOG_PRETTY are read", async () => {
  const env = { PORT: "0", HOST: "127.0.0.1", LOG_PRETTY: "false" };
  const { url, output } = await serving([], { env, program: join(ROOT, "server.js") });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:(?!3000$)/);
  expect(JSON.parse(output.stdout.split("\n")[0])).toMatchObject({ url });
  const others = await cli(["run", "Hi"], { env: { LOG_LEVEL: "trace", AGENT_MODE: "production" } });
  expect(others).toMatchObject({ code: 0, stderr: expect.stringMatching(/LOG_LEVEL.*ignored.*AGENT_MODE.*ignored/s) });
});

test("the MCP_SERVER variables are read", async () => {
  const { url } = await mockFor();
  const program = { MCP_SERVER_COMMAND: process.execPath, MCP_SERVER_ARGS: `"${join(ROOT, "bin/agui-mock.js")}" mcp` };
  for (const env of [{ MCP_SERVER_URL: `${url}/mcp` }, program]) {
    expect(await succeeds("list --mcp", { env })).toContain("showSimpleHtml");
  }
});

test.each([
  ["", "LLM_URL", "LLM_API_KEY", "LLM_MODEL"],
  ["litellm", "LITELLM_ENDPOINT", "LITELLM_API_KEY", "LITELLM_MODEL"],
  ["deepseek", "LLM_URL", "DEEPSEEK_API_KEY", "DEEPSEEK_MODEL"],
])("LLM_PROVIDER=%s reads %s, %s and %s", async (provider, url, key, model) => {
  const env = { AGENT_MODE: "llm", LLM_PROVIDER: provider, [key]: "made-up", [model]: "small" };
  // This comes first, so that the run below can never fall back to a provider's own address.
  await expect(serving(["--port", "0"], { env: { ...env, [url]: "nowhere" } })).rejects.toThrow(url);

  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push([request.headers.authorization, (await json(request)).model]);
    const chunk = { choices: [{ index: 0, delta: { content: "Modelled." }, finish_reason: "stop" }] };
    response.setHeader("content-type", "text/event-stream").end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  env[url] = `http://127.0.0.1:${server.address().port}`;
  expect(await succeeds("run Hi", { env })).toContain("Modelled.");
  expect(seen).toEqual([["Bearer made-up", "small"]]);
  expect((await cli(["run", "Hi"], { env: { ...env, LLM_TIMEOUT: "soon" } })).stderr).toContain("LLM_TIMEOUT");
});
