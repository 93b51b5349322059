import { HttpAgent } from "@ag-ui/client";
import { HttpAgent as OldAgent } from "ag-ui-client-0";
import { describe, expect, test } from "vitest";
import { createStreamCheck } from "../../src/core/protocol/check.js";
import { clientFor, runClient } from "../support/client.js";
import { ANSWER, eventsOf, post, runInput, textOf, typesOf } from "../support/mock.js";
import { mockWith, provider, REFUSALS, SIGNED, THOUGHT_SIGNATURE } from "./providers.js";

const PICK = { name: "pick", description: "Asks.", parameters: { type: "object", required: ["among"] } };
const DONE = [{ content: "Done." }];
const IMAGE = { type: "image", source: { type: "data", mimeType: "image/png", value: "AAAA" } };
const call = (name, json, more = {}) => ({ tool_calls: [{ index: 0, function: { name, arguments: json }, ...more }] });
const piece = (thinking, signature = "") => ({ thinking_blocks: [{ type: "thinking", thinking, signature }] });
const callsOf = (agent) => agent.messages.flatMap(({ toolCalls = [] }) => toolCalls);
const assistantsOf = (messages) => messages.filter(({ role }) => role === "assistant");

/** The events of a run that both the client and the mock's own rules accept. */
async function run(agent, tools = [PICK]) {
  const { events, error, warnings } = await runClient(agent, { tools });
  const broken = [];
  events.forEach(createStreamCheck((...problem) => broken.push(problem)));
  expect([error, warnings, broken]).toEqual([undefined, [], []]);
  return events;
}

function answerLastCall(agent, fields = { content: "red" }) {
  agent.addMessage({ id: "result", role: "tool", toolCallId: callsOf(agent).at(-1).id, ...fields });
}

describe.each([
  ["1.0", HttpAgent],
  ["0.0.58", OldAgent],
])("through client %s and a restart", (_, Agent) => {
  const thinking = ["Ask ", "the user."].map((text) => ({ reasoning_content: text, ...piece(text) }));
  const redacted = { thinking_blocks: [SIGNED[1]] };
  const thought = { reasoning_content: "Ask the user." };

  test.each([
    ["deepseek", "its reasoning", [thought], {}, thought],
    ["anthropic", "its signed blocks", [...thinking, piece("", "c2lnbmVk"), redacted], {}, { thinking_blocks: SIGNED }],
    ["anthropic", "a repeated block once", [...thinking, piece("Ask the user.", "c2lnbmVk"), redacted], {}, thought],
    ["gemini", "its thought signature", [], { extra_content: THOUGHT_SIGNATURE }, { content: "Wait." }],
    ["plain", "no field that it does not know", [{ reasoning: "Hm." }], {}, { content: "Wait." }],
  ])("%s gets back %s", async (name, _, before, onCall, sentBack) => {
    const calling = (tool) => [
      ...before,
      call(tool, '{"among": []}', { id: tool, ...onCall }),
      { content: "Wait." },
      "tool_calls",
    ];
    const model = await provider(REFUSALS[name], calling("showSimpleHtml"), calling("pick"), DONE, DONE);
    const agent = clientFor((await mockWith(model)).agent, "Decorate", { Agent });
    await run(agent);
    agent.url = (await mockWith(model)).agent;
    answerLastCall(agent);
    expect(textOf(await run(agent))).toBe("Done.");
    agent.addMessage({ id: "next", role: "user", content: "And now?" });
    expect(textOf(await run(agent))).toBe("Done.");
    expect(model.refused).toEqual([]);
    expect(assistantsOf(model.accepted[3])).toMatchObject([sentBack, sentBack, { content: "Done." }]);
  });
});

test.each([
  ["at once when it is known", true, 0],
  ["after one refusal when it is not", false, 1],
])("DeepSeek gets an empty reasoning_content for a scenario's turn, %s", async (_, wantsReasoning, refusals) => {
  const model = await provider(REFUSALS.deepseek, [call("showSimpleHtml", "{}")], DONE);
  const agent = clientFor((await mockWith(model, { wantsReasoning })).agent, "#markdown");
  await run(agent);
  agent.addMessage({ id: "next", role: "user", content: "And now?" });
  expect(textOf(await run(agent))).toBe("Done.");
  expect(assistantsOf(model.accepted[1]).map(({ reasoning_content }) => reasoning_content)).toEqual(["", ""]);
  expect(model.refused).toHaveLength(refusals);
});

test.each([
  [["error"], '"error"'],
  [["insufficient_system_resource"], '"insufficient_system_resource"'],
  [["aborted", "stop"], '"aborted"'],
  [[null], "no finish_reason"],
])("an answer that finishes with %j is an error", async (finish, words) => {
  const mock = await mockWith(await provider(REFUSALS.plain, [{ content: "Half" }, ...finish]));
  const events = await run(clientFor(mock.agent, "Go"));
  expect(events.at(-1)).toMatchObject({ code: "LLM_BROKEN_STREAM", message: expect.stringContaining(words) });
});

test.each(["length", "content_filter"])("an answer cut by %s is no success, and its call is not made", async (why) => {
  const reply = [{ content: "Half" }, call("showSimpleHtml", "{}"), why];
  const mock = await mockWith(await provider(REFUSALS.plain, reply, reply, reply));
  const events = await run(clientFor(mock.agent, "Go"));
  expect(events.at(-1).outcome).toEqual({ type: "cancelled" });
  expect(typesOf(events)).not.toContain("TOOL_CALL_RESULT");
  expect(await mock.warnings()).toEqual([expect.stringContaining(why)]);
  expect((await run(clientFor(mock.agent, "Go", { Agent: OldAgent }))).at(-1).code).toBe("LLM_CUT_SHORT");
  expect((await eventsOf(post(mock.url + ANSWER, { q: "Go" }))).at(-1).code).toBe("LLM_CUT_SHORT");
});

test.each(["{}", '{"among": [', "[1]"])("a frontend's tool with the arguments %s is left to the UI", async (json) => {
  const model = await provider(REFUSALS.plain, [call("pick", json)], DONE);
  const mock = await mockWith(model);
  const agent = clientFor(mock.agent, "Go");
  const events = await run(agent);
  expect(callsOf(agent)).toMatchObject([
    { id: events.at(-1).outcome.pendingToolCallIds[0], function: { arguments: json } },
  ]);
  expect(typesOf(events)).not.toContain("TOOL_CALL_RESULT");
  expect(await mock.warnings()).toEqual([expect.stringContaining("do not fit")]);
  answerLastCall(agent, { content: "Send a list.", error: "Bad arguments" });
  await run(agent);
  expect(model.accepted[1].at(-1).content).toBe("Error: Bad arguments\nSend a list.");
});

test("a pattern in a frontend's schema cannot hold the server up", async () => {
  const parameters = { properties: { word: { pattern: "^(a+)+$" } } };
  const mock = await mockWith(await provider(REFUSALS.plain, [call("pick", `{"word": "${"a".repeat(99)}!"}`)]));
  await run(clientFor(mock.agent, "Go"), [{ ...PICK, parameters }]);
  expect(await mock.warnings()).toEqual([expect.stringContaining("do not fit")]);
});

test("frontend tools whose names clash for the model keep their own names", async () => {
  const model = await provider(
    REFUSALS.plain,
    [call("ui_a_b", "{}", { id: "1" }), call("a.b", "{}", { id: "2" })],
    DONE,
  );
  const agent = clientFor((await mockWith(model)).agent, "Go");
  const tools = ["a.b", "a b"].map((name) => ({ name, description: "", parameters: {} }));
  expect((await run(agent, tools)).at(-1).outcome.pendingToolCallIds).toHaveLength(2);
  expect(callsOf(agent).map((one) => one.function.name)).toEqual(["a b", "a.b"]);
  answerLastCall(agent);
  await run(agent, tools);
  expect(model.accepted[1][1].tool_calls.map((one) => one.function.name)).toEqual(["ui_a_b", "a_b"]);
});

test.each([
  ["a name in a later delta", [call(null, '{"among"', { id: "a" }), call("pick", ":1}")], 1],
  ["a name in pieces", [call("pi", "", { id: "a" }), call("ck", ""), call(null, '{"among":1}')], 1],
  ["a name in every delta", [call("pick", '{"among"', { id: "a" }), call("pick", ":1}", { id: "a" })], 1],
  ["an id in a later delta", [call("pick", ""), call("pick", '{"among":1}', { id: "a" })], 1],
  ["arguments as an object", [call("pick", { among: 1 })], 1],
  ["two calls with one index and no id", [call("pick", '{"among":1}'), call("pick", '{"among":1}')], 2],
])("%s is understood", async (_, reply, count) => {
  const agent = clientFor((await mockWith(await provider(REFUSALS.plain, reply))).agent, "Go");
  await run(agent);
  expect(callsOf(agent).map((one) => one.function)).toEqual(
    Array(count).fill({ name: "pick", arguments: '{"among":1}' }),
  );
});

test("content as a list of parts gives text and reasoning", async () => {
  const text = (words) => ({ type: "text", text: words });
  const reply = [{ content: [{ type: "thinking", thinking: [text("Hm.")] }] }, { content: [text("Do"), text("ne.")] }];
  const agent = clientFor((await mockWith(await provider(REFUSALS.plain, reply))).agent, "Go");
  await run(agent);
  expect(agent.messages.slice(1)).toMatchObject([
    { role: "reasoning", content: "Hm." },
    { role: "assistant", content: "Done." },
  ]);
});

test("a model for text is asked again without the image, once in a run", async () => {
  const model = await provider(REFUSALS.textOnly, [call("showSimpleHtml", "{}")], DONE);
  const mock = await mockWith(model);
  expect(textOf(await run(clientFor(mock.agent, [{ type: "text", text: "Look" }, IMAGE])))).toBe("Done.");
  expect(model.accepted[1][0].content).toBe("Look\n[An attachment that was not passed on: image]");
  expect(model.refused).toHaveLength(1);
  expect(await mock.warnings()).toEqual([expect.stringMatching(/without the images.*Expected a string/)]);
});

test("a refusal that is not about the image still fails the run", async () => {
  const model = await provider(() => "No such model.");
  const events = await run(clientFor((await mockWith(model)).agent, [IMAGE]));
  expect(events.at(-1)).toMatchObject({ code: "LLM_HTTP_ERROR", message: expect.stringContaining("No such model") });
  expect(model.refused).toHaveLength(2);
});

test("empty messages and a tool's image are left out, and the call is still answered", async () => {
  const model = await provider(REFUSALS.textOnly, DONE);
  const mock = await mockWith(model);
  const messages = [
    { role: "system", content: "" },
    { role: "user", content: "#slow" },
    { role: "user", content: [{ type: "audio", source: { type: "file", value: "f1" } }] },
    { role: "assistant", toolCalls: [{ id: "1", function: { name: "pick", arguments: "{}" } }] },
    { role: "tool", toolCallId: "1", content: [IMAGE] },
  ];
  expect(textOf(await eventsOf(post(mock.agent, runInput("", { messages }))))).toBe("Done.");
  expect([model.refused, model.accepted[0].at(-1).content]).toEqual([[], ""]);
  expect(await mock.warnings()).toContainEqual(expect.stringContaining('["audio","image"]'));
});

test("a model without tools is asked again without them, with one system message", async () => {
  const refusal = ({ tools, messages }) =>
    (tools && "small:1b does not support tools") ||
    (messages.slice(1).some(({ role }) => role === "system") && "One only.");
  const model = await provider(refusal, DONE);
  const mock = await mockWith(model);
  const messages = [{ id: "s", role: "system", content: "Be brief." }, ...runInput("zzz").messages];
  const context = [{ description: "Page", value: "Home" }];
  expect(textOf(await eventsOf(post(mock.agent, runInput("", { messages, context }))))).toBe("Done.");
  expect(model.accepted[0][0]).toEqual({ role: "system", content: "Page:\nHome\n\nBe brief." });
  expect(await mock.warnings()).toEqual([expect.stringContaining("without tools")]);
});

test("a content filter that gives its reason cuts the answer short", async () => {
  const mock = await mockWith(await provider(() => false, [{ content: "Half" }, "content_filter: SAFETY"]));
  expect((await eventsOf(post(mock.agent, runInput("zzz")))).at(-1).outcome).toEqual({ type: "cancelled" });
});
