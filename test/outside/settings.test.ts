// biome-ignore-all lint/suspicious/noTemplateCurlyInString: it is the MCP file's own syntax
import { join } from "node:path";
import { expect, test } from "vitest";
import { llmSettings } from "../../src/cli/settings/llm.js";
import { serverSettings } from "../../src/cli/settings/mcp.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";

// Nothing here connects: these tests only read settings.
const given = (variables, file?) => ({ variable: (name) => variables[name], one: () => file && { value: file } });
const read = (content, variables = {}) =>
  serverSettings(given(variables, join(folderOf({ "mcp.json": content }), "mcp.json")));
const withServer = (entry) => JSON.stringify({ mcpServers: { a: entry } });
const LLM = { AGENT_MODE: "llm", LLM_URL: "http://model.test", LLM_API_KEY: "hush", LLM_MODEL: "m" };

const EDITORS = `// A "comment", with a quote.
{ "inputs": [], "servers": { /* several
  lines */ "a": { "type": "http", "url": "http://shop.test//a,]/*x*/", "autoApprove": ["é"], "timeout": 500, }, }, }
`;

test.each([
  ["comments and trailing commas", EDITORS],
  ["a BOM and CRLF", `\uFEFF${EDITORS.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${EDITORS}`, "utf16le")],
  ["a list", '{"servers": [{"name": "a", "timeout": "0.5s", "connection": {"url": "http://shop.test//a,]/*x*/"}}]}'],
])("an MCP file with %s reads like a clean one", (_, content) => {
  const [{ name, place, timeout }, ...others] = read(content);
  expect([name, place.url.href, timeout, others]).toEqual(["a", "http://shop.test//a,]/*x*/", 500, []]);
});

test("a program's variables and paths are filled in as an editor would", () => {
  const a = {
    command: "${BIN}",
    args: ["${workspaceFolder}/a.js", "${PORT:-80}", 1],
    env: { B: "${env:BIN}" },
    envFile: ".env",
    cwd: "sub",
  };
  const off = { url: "${input:never-read}", disabled: true };
  const root = folderOf({ ".vscode/mcp.json": JSON.stringify({ servers: { a, off } }), ".env": "A=1\nB=2" });
  const servers = serverSettings(given({ BIN: "node", MCP_SERVER_URL: "ignored" }, join(root, ".vscode/mcp.json")));
  expect(servers.map(({ place }) => place)).toEqual([
    { command: "node", args: [`${root}/a.js`, "80", "1"], env: { A: "1", B: "node" }, cwd: join(root, "sub") },
  ]);
});

test.each([
  ["node", String.raw`C:\my\a.js "two words" --name='x y' ""`, [String.raw`C:\my\a.js`, "two words", "--name=x y", ""]],
  ["node", '["a b", "c"]', ["a b", "c"]],
  ["node a.js", "-v", ["a.js", "-v"]],
])("the command %s takes the arguments %s", (MCP_SERVER_COMMAND, MCP_SERVER_ARGS, args) => {
  expect(serverSettings(given({ MCP_SERVER_COMMAND, MCP_SERVER_ARGS }))[0].place).toEqual({ command: "node", args });
});

test.each([
  ['{"servers": {\n"a": {"env": {"KEY": hush}}}}', /mcp\.json:2:22 {2}not valid JSON/],
  ["", /not valid JSON/],
  ['{"hush": 1}', /needs "mcpServers" or "servers"/],
  ['{"servers": "hush"}', /servers must be an object/],
  ['{"servers": [{"url": "http://a.test"}]}', /servers\[0\] needs a "name"/],
  [withServer("hush"), /mcpServers\.a must be an object/],
  [withServer({ command: null }), /a\.command must be a string, but is null/],
  [withServer({}), /mcpServers\.a needs a "url" or a "command"/],
  [withServer({ url: "http://a.test", command: "hush" }), /both "url" and "command"/],
  [withServer({ url: "ftp://me:hush@a.test" }), /mcpServers\.a\.url must be an http or https URL/],
  [withServer({ url: "http://a.test", headers: "Bearer hush" }), /a\.headers must be an object/],
  [withServer({ url: "http://a.test", headers: { a: "hush\n" } }), /a\.headers has .* HTTP does not allow/],
  [withServer({ url: "http://a.test", type: "sse" }), /a\.type must be stdio or http.* but is "sse"/],
  [withServer({ command: "a", args: "--key hush" }), /a\.args must be a list/],
  [withServer({ command: "a", timeout: "soon" }), /a\.timeout must be a duration.*"soon"/],
  [withServer({ command: "a", retries: -1 }), /a\.retries must be a whole number from 0 to 10, but is -1/],
  [withServer({ command: "a", enabled: "no" }), /a\.enabled must be true or false/],
  [withServer({ command: "a", env: { A: "${env:UNSET}" } }), /a\.env uses the variable UNSET, which is not set/],
  [withServer({ command: "a", args: ["${input:key}"] }), /only an editor can fill/],
  [withServer({ command: "a", envFile: "none" }), /a\.envFile cannot be read/],
])("the MCP file %j is refused, without its secrets", (content, message) => {
  expect(() => read(content)).toThrow(message);
  expect(() => read(content)).toThrow(/^--mcp-config (?!.*hush)/);
});

test.each([
  [{ MCP_SERVER_URL: "localhost:8000/hush" }, "MCP_SERVER_URL must be an http"],
  [{ MCP_SERVER_URL: "http://a.test", MCP_SERVER_COMMAND: "a" }, "Both MCP_SERVER_URL and MCP_SERVER_COMMAND"],
  [{ MCP_SERVER_ARGS: "hush" }, "MCP_SERVER_COMMAND is not"],
  [{ MCP_SERVER_COMMAND: "a", MCP_SERVER_ARGS: '"hush' }, "MCP_SERVER_ARGS has a quote"],
  [{ MCP_SERVER_COMMAND: "a", MCP_SERVER_ARGS: "[hush" }, "JSON list"],
  [{ ...LLM, LLM_API_KEY: "" }, "LLM_API_KEY is not set"],
  [{ ...LLM, LLM_URL: "" }, "LLM_URL is not set"],
  [{ ...LLM, LLM_MODEL: " " }, "LLM_MODEL is not set"],
  [{ ...LLM, LLM_API_KEY: "", LLM_PROVIDER: "deepseek" }, "DEEPSEEK_API_KEY is not set"],
  [{ ...LLM, LLM_API_KEY: "", LLM_PROVIDER: "litellm" }, "LITELLM_API_KEY is not set"],
  [{ ...LLM, LLM_PROVIDER: "other" }, "LLM_PROVIDER must be litellm or deepseek"],
  [{ ...LLM, LLM_URL: "hush" }, "LLM_URL must be the http or https URL"],
  [{ ...LLM, LLM_URL: "http://me:hush@model.test" }, "LLM_URL has a user or password"],
  [{ ...LLM, LLM_API_KEY: "hush\nhush" }, "LLM_API_KEY has a line break"],
  [{ ...LLM, LLM_TIMEOUT: "1h" }, "LLM_TIMEOUT must be a duration"],
])("%j stops start-up with the setting's name", async (env, message) => {
  const { code, stdout, stderr } = await cli(["--port", "0"], { env });
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("hush");
});

test.each([
  [["--port", "0", "--mcp-config", "none.json"], 'The --mcp-config file "none.json" cannot be read'],
  [["--port", "0", "--mcp-config", "bad.json"], "--mcp-config bad.json:1:2"],
  [["list", "--mcp"], "No MCP server is configured"],
])("%j is wrong use", async (args, message) => {
  const { code, stderr } = await cli(args, { cwd: folderOf({ "bad.json": "{" }) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("both are off unless they are configured", () => {
  expect(serverSettings(given({}))).toBeUndefined();
  expect(read('{"mcpServers": {}}')).toBeUndefined();
  expect(llmSettings(given({ ...LLM, AGENT_MODE: undefined }))).toBeUndefined();
});

test.each([
  [LLM, "http://model.test/v1/chat/completions hush m"],
  [{ ...LLM, LLM_URL: "http://model.test/api/?v=1" }, "http://model.test/api/chat/completions?v=1 hush m"],
  [{ ...LLM, LLM_URL: "http://model.test/chat/completions" }, "http://model.test/chat/completions hush m"],
  [
    { LLM_PROVIDER: "DeepSeek", DEEPSEEK_API_KEY: "d" },
    "https://api.deepseek.com/v1/chat/completions d deepseek-flash",
  ],
  [{ ...LLM, LLM_PROVIDER: "deepseek", DEEPSEEK_MODEL: "d" }, "http://model.test/v1/chat/completions hush d"],
  [
    { LLM_PROVIDER: "litellm", LITELLM_API_KEY: "k", LITELLM_MODEL: "l" },
    "http://localhost:4000/v1/chat/completions k l",
  ],
  [{ ...LLM, LLM_PROVIDER: "litellm", LITELLM_ENDPOINT: "http://l.test" }, "http://l.test/v1/chat/completions hush m"],
])("%j means %s", (variables, expected) => {
  const { url, key, model } = llmSettings(given({ AGENT_MODE: "llm", ...variables }));
  expect(`${url} ${key} ${model}`).toBe(expected);
});
