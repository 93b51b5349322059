import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { cli } from "../../test/support/cli.js";
import { clientFor, runClient } from "../../test/support/client.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { ANSWER, ask, eventsOf, mockFor, post, runInput, textOf } from "../../test/support/mock.js";
import { callsOf, EVERYTHING, project, resultsOf, start, stopped, TEST_SERVER } from "./setup.js";

const SAY = { text: "{{reply}}" };
const WITH_FALLBACK = [{ mcp: { tool: "echo", fallback: { asked: "{{prompt}}" } } }, { text: "{{reply.asked}}" }];

test("server-everything's tools, resources and prompts reach the real client, and later steps read them", async () => {
  const tour = [
    { mcp: { tool: "get-sum", args: { a: 2, b: 3 } } },
    SAY,
    { mcp: { tool: "get-structured-content", args: { location: "Chicago" } } },
    { if: { "reply.temperature": null }, else: [{ text: "It has a temperature." }] },
    { mcp: { resource: "demo://resource/dynamic/text/{{prompt}}" } },
    SAY,
    { mcp: { prompt: "args-prompt", args: { city: 1234 } } },
    SAY,
  ];
  const env = { MCP_SERVER_COMMAND: EVERYTHING.command, MCP_SERVER_ARGS: `"${EVERYTHING.args[0]}" stdio` };
  const mock = await start({ env, scenarios: { tour } });
  const agent = clientFor(`${mock.url}/agent`, "#tour 7");
  expect(await runClient(agent)).toMatchObject({ error: undefined, warnings: [] });

  const said = agent.messages.filter(({ role, content }) => role === "assistant" && content);
  expect(said.map(({ content }) => content)).toEqual([
    "The sum of 2 and 3 is 5.",
    "It has a temperature.",
    expect.stringContaining("Resource 7"),
    expect.stringContaining("1234"),
  ]);
  const calls = agent.messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.function.name));
  expect(calls).toEqual(["get-sum", "get-structured-content", "read_resource", "get_prompt"]);
  const [{ mcpCalls }] = await mock.runs();
  expect(mcpCalls.map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    "tool ok",
    "tool ok",
    "resource ok",
    "prompt ok",
  ]);
});

test("a second mock's UI resource goes out as the ui step sends it, on any route", async () => {
  const second = await mockFor();
  const scenarios = { page: [{ mcp: { tool: "showSimpleHtml", server: "any name will do" } }] };
  const mock = await start({ env: { MCP_SERVER_URL: `${second.url}/mcp` }, scenarios });
  const resourceOf = (events) => events.find(({ name }) => name === "mcp-ui-resource").value;
  const expected = resourceOf(await ask(second, "#showSimpleHtml"));
  expect(resourceOf(await ask(mock, "#page"))).toEqual(expected);
  expect(resourceOf(await eventsOf(post(mock.url + ANSWER, { q: "#page" })))).toEqual(expected);
});

test("an outside app's requests reach its server, by id or by hash, and a fixture's do not", async () => {
  const manifest = "description: Outside.\nresource: { type: app, file: app.html }\ntext: From the second mock.";
  const files = { "ui/outer/fixture.yaml": manifest, "ui/outer/app.html": "<p>Outside app</p>" };
  const second = await mockFor({ responses: folderOf(files) });
  // The name is the one that the fixtures go by.
  const mock = await start({ servers: { "agui-mock": { url: `${second.url}/mcp` } }, scenarios: callsOf(["outer"]) });
  const appOf = async (prompt) => (await ask(mock, prompt)).find((event) => event.activityType === "mcp-apps").content;
  const proxy = async (__proxiedMCPRequest) =>
    (await eventsOf(post(`${mock.url}/agent`, runInput("old", { forwardedProps: { __proxiedMCPRequest } })))).at(-1)
      .result;

  const { serverId, serverHash, resourceUri: uri } = await appOf("#call-outer");
  const read = await proxy({ serverId, method: "resources/read", params: { uri } });
  expect(read.contents[0].text).toContain("Outside app");
  const called = await proxy({ serverHash, method: "tools/call", params: { name: "outer" } });
  expect(called.content[0].text).toContain("From the second mock.");
  expect(await proxy({ serverId, method: "ping" })).toEqual({});
  expect((await proxy({ serverId, method: "prompts/list" })).error).toContain('Unknown method "prompts/list"');

  const fixture = await appOf("#generate_tests");
  const noSuchRoute = await proxy({ ...fixture, method: "resources/read", params: { uri } });
  expect(noSuchRoute.error).toContain("Unknown resource");
});

test("an app may not call a tool that is for models only", async () => {
  const mock = await start({ servers: { test: TEST_SERVER } });
  const call = async (name) => {
    const forwardedProps = { __proxiedMCPRequest: { serverId: "test", method: "tools/call", params: { name } } };
    return (await eventsOf(post(`${mock.url}/agent`, runInput("old", { forwardedProps })))).at(-1).result;
  };
  expect((await call("for-apps")).content[0].text).toBe("for-apps was called");
  expect((await call("for-models")).error).toContain("not for apps");
});

test("an unavailable server gives the fallback, marked as simulated, or else the error", async () => {
  const { url } = await stopped();
  const mock = await start({ servers: { gone: { url } }, scenarios: { soft: WITH_FALLBACK, ...callsOf(["echo"]) } });
  expect(textOf(await ask(mock, "#soft hello"))).toBe("hello");
  const hard = await ask(mock, "#call-echo");
  expect(resultsOf(hard)).toEqual([expect.stringMatching(/"gone" is unavailable.*ECONNREFUSED/)]);
  expect(hard.at(-1).type).toBe("RUN_FINISHED");
  expect((await mock.runs()).map(({ mcpCalls: [{ status }] }) => status)).toEqual(["simulated", "failed"]);
  await expect.poll(() => mock.output.stderr).toMatch(/MCP tool echo: simulated\. .*unavailable/);
});

test("an error that the server answers with is the result, even with a fallback", async () => {
  const scenarios = callsOf(["refuse"], { args: { text: "no" }, fallback: "unused" });
  const mock = await start({ servers: { test: TEST_SERVER }, scenarios });
  expect(resultsOf(await ask(mock, "#call-refuse"))).toEqual([expect.stringContaining("Refused: no")]);
  expect((await mock.runs())[0].mcpCalls).toMatchObject([{ server: "test", status: "failed" }]);
});

test("with no server the library and the browser build simulate the call, or give the error", async () => {
  const scenarios = { soft: { steps: WITH_FALLBACK }, hard: { steps: [{ mcp: { resource: "a://b" } }] } };
  const { createMock } = await import(pathToFileURL(join(ROOT, "dist/esm/browser.js")));
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const inPage = createMock({ scenarios, speed: "instant" });
  const served = await mockFor({ scenarios });
  for (const { url = "http://localhost", fetch: send = fetch, runs } of [inPage, served]) {
    const play = (prompt) => eventsOf(send(`${url}/agent`, { method: "POST", body: JSON.stringify(runInput(prompt)) }));
    expect(textOf(await play("#soft hello"))).toBe("hello");
    expect(resultsOf(await play("#hard"))).toEqual(["No MCP server is configured."]);
    expect(runs().map(({ mcpCalls: [{ status }] }) => status)).toEqual(["simulated", "failed"]);
  }
  await expect.poll(() => warn.mock.calls.join()).toContain("simulated");
  warn.mockRestore();
});

test.each([[{}], [{ tool: "a", prompt: "b" }], [{ resource: "a://b", args: {} }]])(
  "the step %j is refused at load, with the forms that it may take",
  async (mcp) => {
    const { code, stderr } = await cli(["list"], { cwd: project({}, { bad: [{ mcp }] }) });
    expect(code).toBe(1);
    expect(stderr).toMatch(/bad\.json:1:\d+.*one of \{tool, args\}, \{resource\} or \{prompt, args\}/);
  },
);
