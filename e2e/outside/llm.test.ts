import { HttpAgent } from "@ag-ui/client";
import { HttpAgent as OldAgent } from "ag-ui-client-0";
import { expect, test } from "vitest";
import { cli } from "../../test/support/cli.js";
import { clientFor, converse, runClient } from "../../test/support/client.js";
import { ANSWER, ask, eventsOf, mockFor, post, runInput, textOf, typesOf } from "../../test/support/mock.js";
import { aimock, chunk, EVERYTHING, llmEnv, resultsOf, scriptedModel, start, stopped, TEST_SERVER } from "./setup.js";

const PICK = {
  name: "pick_colour",
  description: "Asks.",
  parameters: { type: "object", properties: { among: { type: "array" } }, required: ["among"] },
};
const toolNames = ({ tools }) => tools.map((tool) => tool.function.name);
const toolCall = (name, args, id?) => ({ name, arguments: typeof args === "string" ? args : JSON.stringify(args), id });

/** A model that makes these calls, and says "Done." once it has the results. */
async function calling(toolCalls, more = {}) {
  const model = await aimock();
  model.addFixture({
    match: { predicate: ({ messages }) => messages.at(-1).role === "tool" },
    response: { content: "Done." },
  });
  model.addFixture({ match: { predicate: () => true }, response: { toolCalls, ...more } });
  return model;
}

test.each([
  ["1.0", HttpAgent],
  ["0.0.58", OldAgent],
])("a simple HTML page goes through the model and an MCP server to client %s", async (_, Agent) => {
  const model = await calling([toolCall("showSimpleHtml", { title: "Chosen by the model" }, "call_1")]);
  const second = await mockFor();
  const mock = await start({ env: llmEnv(model.url, { MCP_SERVER_URL: `${second.url}/mcp` }) });
  const agent = clientFor(`${mock.url}/agent`, "Show me a simple HTML page", { Agent });
  const { events, error, warnings } = await runClient(agent);

  expect([error, warnings]).toEqual([undefined, []]);
  expect(typesOf(events).filter((type) => type === "TOOL_CALL_ARGS").length).toBeGreaterThan(3);
  expect(events.find(({ name }) => name === "mcp-ui-resource").value.resource.text).toContain("Chosen by the model");
  expect(agent.messages.at(-1).content).toBe("Done.");
  const [first, next] = model.bodies();
  expect(first).toMatchObject({
    model: "test-model",
    messages: [{ role: "user", content: "Show me a simple HTML page" }],
  });
  expect(next.messages.at(-1)).toMatchObject({
    tool_call_id: "call_1",
    content: expect.stringContaining("[Shown to the user: ui://"),
  });
  expect(await mock.runs()).toMatchObject([{ scenario: "llm", mcpCalls: [{ name: "showSimpleHtml", status: "ok" }] }]);
});

test("with no server the model gets the fixtures, and reasoning, text and parallel calls all stream", async () => {
  const calls = [toolCall("showSimpleHtml", {}), toolCall("generate_tests", {})];
  const model = await calling(calls, { content: "Two things.", reasoning: "Both would help." });
  const mock = await start({ env: llmEnv(model.url) });
  const agent = clientFor(`${mock.url}/agent`, "Surprise me");
  expect(await runClient(agent)).toMatchObject({ error: undefined, warnings: [] });
  expect(agent.messages.slice(1, 3)).toMatchObject([
    { role: "reasoning", content: "Both would help." },
    { role: "assistant", content: "Two things.", toolCalls: calls.map(({ name }) => ({ function: { name } })) },
  ]);
  expect(toolNames(model.bodies()[0])).toContain("showSimpleHtml");
  expect(model.bodies()[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "tool"]);
});

test("a frontend's tool ends the run, and its result goes back to the model with the rest", async () => {
  const calls = [toolCall("pick_colour", { among: ["red"] }, "call_a"), toolCall("get-sum", { a: 1, b: 2 }, "call_b")];
  const model = await calling(calls, { reasoning: "Ask first." });
  const mock = await start({ servers: { everything: EVERYTHING }, env: llmEnv(model.url) });
  const agent = clientFor(`${mock.url}/agent`, "Decorate");
  const { events } = await runClient(agent, { tools: [PICK] });
  const [toolCallId, ...others] = events.at(-1).outcome.pendingToolCallIds;
  expect([others, model.bodies().length]).toEqual([[], 1]);
  expect(toolNames(model.bodies()[0])).toEqual(expect.arrayContaining(["pick_colour", "get-sum"]));
  expect(toolNames(model.bodies()[0])).not.toContain("showSimpleHtml");

  agent.addMessage({ id: "answer", role: "tool", toolCallId, content: "red" });
  expect(textOf((await runClient(agent, { tools: [PICK] })).events)).toBe("Done.");
  expect(model.bodies()[1].messages.slice(1)).toMatchObject([
    { reasoning_content: "Ask first.", tool_calls: [{ id: "call_a" }, { id: "call_b" }] },
    { tool_call_id: "call_a", content: "red" },
    { tool_call_id: "call_b", content: "The sum of 1 and 2 is 3." },
  ]);
  expect((await mock.runs())[1]).toMatchObject({ scenario: "llm", why: "continues", warnings: [] });
});

test("keywords, names, scenarios that continue and run --all never ask the model", async () => {
  const model = await scriptedModel();
  const mock = await start({ env: llmEnv(model.url), scenarios: { mine: [{ ui: "showSimpleHtml" }] } });
  for (const prompt of ["an error", "mine", "#showSimpleHtml", "#help", "#confirm", "#approval"]) {
    await converse(clientFor(`${mock.url}/agent`, prompt));
  }
  const played = (await mock.runs()).map(({ scenario }) => scenario);
  expect(played).toEqual(["error", "mine", "showSimpleHtml", "help", "confirm", "confirm", "approval", "approval"]);
  expect((await cli(["run", "--all"], { env: llmEnv(model.url) })).code).toBe(0);
  expect(model.bodies).toEqual([]);
});

test("an unknown tool and invalid arguments go back to the model as errors", async () => {
  const calls = [toolCall("get-summ", {}), toolCall("get-sum", '{"a": 1,'), toolCall("get-sum", { a: "x" })];
  const model = await calling(calls);
  const mock = await start({ servers: { everything: EVERYTHING }, env: llmEnv(model.url) });
  const events = await eventsOf(post(`${mock.url}/agent`, runInput("Go", { tools: [PICK] })));
  expect(textOf(events)).toBe("Done.");
  expect(
    model
      .bodies()[1]
      .messages.slice(2)
      .map(({ content }) => content),
  ).toEqual([
    'Error: Unknown tool "get-summ". Did you mean "get-sum"?',
    expect.stringMatching(/^Error: Invalid arguments for get-sum: they must be a JSON object/),
    expect.stringMatching(/^Error: .*number/s),
  ]);
});

test("every tool gets a name of its own that endpoints accept, and those for apps are left out", async () => {
  const model = await calling([toolCall("files_read", {}), toolCall("b_echo", { n: 1 })]);
  const servers = { a: TEST_SERVER, gone: { url: (await stopped()).url }, b: TEST_SERVER };
  const mock = await start({ servers, env: llmEnv(model.url) });
  expect(resultsOf(await ask(mock, "Go"))).toEqual(["files.read was called", '{"n":1}']);
  expect((await mock.runs())[0].mcpCalls.map(({ server }) => server).sort()).toEqual(["a", "b"]);
  expect(toolNames(model.bodies()[0]).filter((name) => /for-/.test(name))).toEqual(["for-models", "b_for-models"]);
});

test("a model that never stops calling is asked ten times, and no id repeats", async () => {
  const model = await aimock();
  model.onMessage("Loop", { toolCalls: [toolCall("showSimpleHtml", {}, "call_0")] });
  const events = await ask(await start({ env: llmEnv(model.url) }), "Loop");
  expect(events.at(-1)).toMatchObject({ type: "RUN_ERROR", code: "LLM_TOO_MANY_ROUNDS" });
  expect(model.bodies()).toHaveLength(10);
  expect(new Set(events.flatMap(({ toolCallId }) => toolCallId ?? [])).size).toBe(10);
});

test("calls are told apart when they interleave, share an index, or lack ids and arguments", async () => {
  const part = (index, id, name, json) => chunk({ tool_calls: [{ index, id, function: { name, arguments: json } }] });
  const model = await scriptedModel(
    [
      ": waiting\r\n\r\n",
      part(0, "a", "echo", '{"n"'),
      part(1, undefined, "echo", '{"n"'),
      part(0, null, null, ":1}"),
      part(1, "", "", ":2}"),
      part(1, "c", "echo", ""),
      chunk({}, "tool_calls"),
      'data: {"choices": [], "usage": {}}\n\n',
    ].join(""),
    `${chunk({ reasoning: "Hm." })}${chunk({ content: "Done." }, "stop")}data: [DONE]`,
  );
  const mock = await start({ servers: { test: TEST_SERVER }, env: llmEnv(model.url) });
  const { events, error } = await runClient(clientFor(`${mock.url}/agent`, "Go"));
  expect([error, resultsOf(events), textOf(events)]).toEqual([undefined, ['{"n":1}', '{"n":2}', "{}"], "Done."]);
  expect((await mock.runs())[0].warnings).toEqual([]);
});

test("the history is put in the order and the shape that endpoints demand", async () => {
  const model = await scriptedModel(chunk({ content: "Seen." }, "stop"));
  const call = (id) => ({ id, type: "function", function: { name: "a.b", arguments: "{" } });
  const image = { type: "image", source: { type: "data", mimeType: "image/png", value: "AAAA" } };
  const messages = [
    { role: "developer", content: "Be brief." },
    { role: "tool", toolCallId: "orphan", content: "x" },
    { role: "user", content: "Earlier" },
    { role: "reasoning", id: "msg_1", content: "A scenario's." },
    { role: "assistant", toolCalls: [call("1"), call("2"), null] },
    { role: "activity", content: {} },
    { role: "tool", toolCallId: "2", content: "two" },
    {
      role: "user",
      content: [{ type: "text", text: "Look #split" }, image, { type: "binary", mimeType: "audio/wav" }],
    },
  ];
  const mock = await start({ env: llmEnv(model.url) });
  const more = { messages, context: [{ description: "Page", value: "Home" }], tools: [null, { name: 1 }] };
  expect(textOf(await eventsOf(post(`${mock.url}/agent`, runInput("", more))))).toBe("Seen.");
  const sent = (id) => ({ id, type: "function", function: { name: "a_b", arguments: "{}" } });
  expect(model.bodies[0].messages).toEqual([
    { role: "system", content: "Page:\nHome\n\nBe brief." },
    { role: "user", content: "Earlier" },
    { role: "assistant", content: null, tool_calls: [sent("1"), sent("2")] },
    { role: "tool", tool_call_id: "1", content: "This call was never answered." },
    { role: "tool", tool_call_id: "2", content: "two" },
    {
      role: "user",
      content: [
        { type: "text", text: "Look" },
        { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
        { type: "text", text: "[An attachment that was not passed on: audio/wav]" },
      ],
    },
  ]);
});

test("the answer route, faults and the access rule all apply to the model's runs", async () => {
  const model = await aimock();
  model.onMessage("Hello", { content: "A greeting that takes several chunks." });
  const mock = await start({ env: llmEnv(model.url) });
  const answer = await eventsOf(post(mock.url + ANSWER, { q: "Hello" }));
  expect(textOf(answer)).toBe("A greeting that takes several chunks.");
  expect(typesOf(answer)).not.toContain("TEXT_MESSAGE_START");
  expect(answer.at(-1).result.completionReason).toBe("ANSWERED");

  const failed = await ask(mock, "Hello #fail=4");
  expect([textOf(failed), failed.at(-1).type]).toEqual(["A greeting", "RUN_ERROR"]);
  expect((await post(`${mock.url}/agent`, runInput("Hello #http=503"))).status).toBe(503);
  const headers = { origin: "https://example.com" };
  expect((await post(`${mock.url}/agent`, runInput("Hello"), { headers })).status).toBe(403);
  expect(model.bodies()).toHaveLength(2);
});

test("a fault strikes while the model is still writing, and an ending one stops the request", async () => {
  const endless = (response) => response.write([..."abcd"].map((content) => chunk({ content })).join(""));
  const model = await scriptedModel(endless);
  const events = await ask(await start({ env: llmEnv(model.url) }), "Hello #fail");
  expect([textOf(events), events.at(-1).code]).toEqual(["abc", "MOCK_FAULT"]);
  await expect.poll(() => model.closed).toBe(1);
});

test("the model sees no fault of an earlier question, and no question that is only faults", async () => {
  const model = await scriptedModel(chunk({ content: "Hi" }, "stop"));
  const mock = await start({ env: llmEnv(model.url) });
  expect(textOf(await ask(mock, "#named"))).toContain("mock answer");
  const messages = ["One #slow #drop", "Two"].map((content) => ({ id: content, role: "user", content }));
  await eventsOf(post(`${mock.url}/agent`, runInput("", { messages })));
  expect(model.bodies).toMatchObject([{ messages: [{ content: "One" }, { content: "Two" }] }]);
});
