import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { serving } from "../support/cli.js";
import { converse, runClient } from "../support/client.js";
import { eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";

const tools = [{ name: "confirm_action", description: "", parameters: {} }];
const user = (id, content = "Hi") => ({ id, role: "user", content });
const calling = (id, callId, args = "{}") => ({
  id,
  role: "assistant",
  toolCalls: [{ id: callId, type: "function", function: { name: "confirm_action", arguments: args } }],
});
const result = (id, toolCallId) => ({ id, role: "tool", toolCallId, content: "ok" });
const found = (mock) =>
  mock
    .runs()
    .at(-1)
    .problems.map(({ severity, rule }) => `${severity} ${rule}`);
const send = (mock, messages, more = {}, path = "/agent") =>
  post(mock.url + path, runInput("", { messages, tools, ...more }));

test.each([
  [[user("a"), calling("b", "c1"), result("c", "c1"), user("d"), calling("e", "c1"), result("f", "c1")], []],
  [[user("a"), calling("b", "c1"), user("c")], ["warning unanswered-call"]],
  [[user("a"), result("b", "c1")], ["error unknown-call"]],
  [[result("b", "c1")], ["warning unknown-call"]],
  [[user("a"), calling("b", "c1"), result("c", "c1"), result("d", "c1")], ["error answered-twice"]],
  [[user("a"), user("a")], ["error repeated-id"]],
  [[user("a"), calling("b", "c1", '{"ti'), result("c", "c1")], ["warning half-arguments"]],
  [[user("a", [{ type: "binary", mimeType: "image/png", data: "AAAA" }])], ["warning bad-part"]],
  [[user("a", [{ type: "image", source: { type: "url", value: "blob:http://localhost/1" } }])], ["warning bad-part"]],
])("the history %j has %j", async (messages, expected) => {
  const mock = await mockFor();
  await eventsOf(send(mock, messages));
  expect(found(mock)).toEqual(expected);
  const [{ problems, warnings }] = mock.runs();
  for (const { message } of problems)
    expect([message, warnings]).toEqual([expect.stringMatching(/^messages\[\d\]/), expect.arrayContaining([message])]);
});

async function afterOpenCall(mock, path?) {
  const events = await eventsOf(send(mock, [user("a", "#confirm")], {}, path));
  return [user("a", "#confirm"), calling("b", events.find(({ toolCallId }) => toolCallId).toolCallId), user("c")];
}

test("a declared tool's call from a run that succeeded must be answered", async () => {
  const mock = await mockFor();
  await eventsOf(send(mock, await afterOpenCall(mock), { runId: "r2" }));
  expect(mock.problems()).toEqual([
    { rule: "unanswered-call", severity: "error", runId: "r2", message: expect.stringContaining("messages[1]") },
  ]);
});

test("after a connect, the same is only a warning", async () => {
  const mock = await mockFor();
  const messages = await afterOpenCall(mock, "/agent/default/run");
  await eventsOf(post(`${mock.url}/agent/default/connect`, { threadId: "t1" }));
  await eventsOf(send(mock, messages, {}, "/agent/default/run"));
  expect(found(mock)).toEqual(["warning unanswered-call"]);
});

test("with strictRequests an error is a 400 whose code is the rule, and the journal keeps it", async () => {
  const mock = await mockFor({ strictRequests: true });
  const reply = await send(mock, await afterOpenCall(mock));
  expect([reply.status, (await reply.json()).error.code, mock.problems().length]).toEqual([400, "unanswered-call", 1]);
});

test("a resume must cover the run's interrupts", async () => {
  const mock = await mockFor({ scenarios: { pair: { steps: [{ interrupt: [{ reason: "a" }, { reason: "b" }] }] } } });
  const messages = [user("a", "pair")];
  const entries = (await eventsOf(send(mock, messages)))
    .at(-1)
    .outcome.interrupts.map(({ id }) => ({ interruptId: id, status: "resolved" }));
  await eventsOf(send(mock, messages, { resume: entries.slice(1) }));
  expect(found(mock)).toEqual(["error uncovered-interrupt"]);
  await eventsOf(send(mock, [...messages, user("b")]));
  expect(found(mock)).toEqual(["warning uncovered-interrupt"]);
});

test("an answer to a question that comes with no history gets a warning", async () => {
  const mock = await mockFor();
  await eventsOf(send(mock, [user("a", "#wizard")]));
  await eventsOf(send(mock, [user("b", "Oslo")]));
  expect(found(mock)).toEqual(["warning history-missing"]);
});

test("the log says a thread's problem once", async () => {
  const mock = await serving(["--port", "0", "--speed", "instant"]);
  const messages = [user("a"), user("a")];
  for (const more of [[], [user("b")], [user("b"), user("c")]]) await eventsOf(send(mock, [...messages, ...more]));
  await expect.poll(() => mock.output.stdout.match(/finished/g)?.length).toBe(3);
  expect(mock.output.stderr.match(/have the same id/g)).toHaveLength(1);
});

const FAULTS = listFaults()
  .filter(({ group }) => group !== "pace")
  .flatMap(({ name, usage }) =>
    usage.endsWith("[=AT]") ? [name, `${name}=TOOL_CALL_END`, `${name}=TOOL_CALL_ARGS`] : [name],
  );

test.each(["#confirm", "#tool-approval"])("no fault in %s earns the stock client an error", async (prompt) => {
  const mock = await mockFor();
  for (const fault of FAULTS) {
    const agent = new HttpAgent({ url: `${mock.url}/agent`, initialMessages: [user("q", `${prompt} #${fault}`)] });
    const run = agent.runAgent.bind(agent);
    agent.runAgent = (parameters, subscriber) => run({ ...parameters, tools }, subscriber);
    await converse(agent);
    agent.addMessage(user("next"));
    await runClient(agent);
  }
  expect(mock.runs().length).toBeGreaterThan(2 * 30);
  expect(mock.problems()).toEqual([]);
});

test("a scenario can read the attachments, and the journal keeps a note of a large one", async () => {
  const mock = await mockFor({
    scenarios: { default: "{{attachments.0.name}}: {{attachments.0.size}} bytes of {{attachments.0.mimeType}}" },
  });
  const source = { type: "data", mimeType: "application/pdf", value: Buffer.alloc(20_000_000).toString("base64") };
  const content = [
    { type: "text", text: "Read this" },
    { type: "document", source, metadata: { filename: "terms.pdf" } },
  ];
  expect(textOf(await eventsOf(send(mock, [user("a", content)])))).toBe("terms.pdf: 20000000 bytes of application/pdf");
  const [{ request }] = mock.runs();
  expect([request.tools, request.messages[0].content[1].source.value]).toEqual([
    tools,
    expect.stringContaining("too large to keep"),
  ]);
  expect((await mock.thread("t1")).messages).toHaveLength(2);
});
