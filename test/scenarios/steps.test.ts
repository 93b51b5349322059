import { expect, test } from "vitest";
import { eventsOf, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";

/** The events after RUN_STARTED. */
async function play(steps, { prompt = "", body = {}, fields = {}, options = {} } = {}) {
  const { url } = await mockFor({ scenarios: { it: { steps, ...fields } }, ...options });
  return (await eventsOf(post(`${url}/agent?scenario=it`, runInput(prompt, body)))).slice(1);
}
const deltasOf = (events) => events.flatMap(({ delta }) => delta ?? []);

test("text goes in words, or in exactly the deltas of a list", async () => {
  expect(deltasOf(await play([{ text: "One two  three" }]))).toEqual(["One", " two", "  three"]);
  expect(deltasOf(await play([{ reasoning: ["O", "ne tw", "o"] }]))).toEqual(["O", "ne tw", "o"]);
});

test("a tool's arguments are streamed, and its result becomes reply", async () => {
  const args = { query: "a long enough query", said: "{{prompt}}" };
  const events = await play([{ tool: "find", args, result: { n: 2 } }, { text: "{{reply.n}}" }], { prompt: '"x"' });
  const parts = deltasOf(events.filter(({ type }) => type === "TOOL_CALL_ARGS"));
  expect(parts.length).toBeGreaterThan(1);
  expect(JSON.parse(parts.join(""))).toEqual({ ...args, said: '"x"' });
  expect(events.find(({ type }) => type === "TOOL_CALL_RESULT").content).toBe('{"n":2}');
  expect(textOf(events)).toBe("2");
});

test.each([null, false, 0, ""])("a result of %j is still a result", async (result) => {
  expect(typesOf(await play([{ tool: "find", result }]))).toContain("TOOL_CALL_RESULT");
});

test("parallel calls interleave their arguments", async () => {
  const call = (tool) => ({ tool, args: { query: "a long enough query" }, result: 1 });
  const events = await play([{ tools: [call("a"), call("b")] }]);
  const [a, b] = events.map(({ toolCallId }) => toolCallId);
  expect(events.slice(2, 6)).toMatchObject([a, b, a, b].map((toolCallId) => ({ type: "TOOL_CALL_ARGS", toolCallId })));
});

test("placeholders read the request, are filled once, and leave other braces alone", async () => {
  const text = "{{prompt}}|{{threadId}}|{{runId}}|{{state.a.0}}|{{body.x}}|{{other}}|{{body.constructor}}";
  const events = await play([{ text }], { prompt: "{{runId}} $&", body: { state: { a: [7] }, x: { y: 1 } } });
  expect(textOf(events)).toBe('{{runId}} $&|t1|r1|7|{"y":1}|{{other}}|{{body.constructor}}');
});

test("a branch needs every named value to be equal", async () => {
  const steps = [{ if: { "state.a": 1, prompt: "go" }, then: [{ text: "yes" }], else: [{ text: "no" }] }];
  const answer = async (prompt, a) => textOf(await play(steps, { prompt, body: { state: { a } } }));
  expect([await answer("go", 1), await answer("go", "1"), await answer("stop", 1)]).toEqual(["yes", "no", "no"]);
});

test("later steps see the state that earlier ones sent", async () => {
  const patch = [{ op: "replace", path: "/n", value: 2 }];
  const events = await play([{ state: { n: 1 } }, { patch }, { text: "{{state.n}}" }]);
  expect(events.slice(0, 2)).toMatchObject([{ snapshot: { n: 1 } }, { type: "STATE_DELTA", delta: patch }]);
  expect(textOf(events)).toBe("2");
});

test("an activity's patch goes to the latest activity of its type", async () => {
  const card = (activity) => ({ activity, content: { n: 1 } });
  const events = await play([
    card("a"),
    card("a"),
    card("b"),
    { activity: "a", patch: [{ op: "remove", path: "/n" }] },
  ]);
  expect(events[3]).toMatchObject({ type: "ACTIVITY_DELTA", activityType: "a", messageId: events[1].messageId });
});

test("a snapshot has the request's messages, this run's, then the step's", async () => {
  const events = await play([{ text: "Two" }, { messages: [{ role: "assistant", content: "Three" }] }], {
    prompt: "One",
  });
  expect(events.at(-2).messages.map(({ content }) => content)).toEqual(["One", "Two", "Three"]);
});

test("an error ends the run, but inside a subagent only the subagent", async () => {
  const error = { message: "No", code: "X" };
  const events = await play([{ subagent: "s", steps: [{ custom: "c" }, { error }] }, { error }, { text: "Never" }]);
  const { subagentRunId } = events[0];
  expect(events).toMatchObject([
    { type: "SUBAGENT_STARTED", name: "s" },
    { type: "CUSTOM", subagentRunId },
    { type: "SUBAGENT_ERROR", subagentRunId, ...error },
    { type: "RUN_ERROR", ...error },
  ]);
});

test("speed scales the delay, but not a wait", async () => {
  const steps = [{ custom: "a" }, { custom: "b" }, { wait: "50ms" }, { custom: "c" }];
  const [a, b, c] = await play(steps, { fields: { delay: "30ms" }, options: { speed: 3, seed: 1 } });
  expect([b.timestamp - a.timestamp, c.timestamp - b.timestamp]).toEqual([10, 60]);
});

test("result replaces the run's result", async () => {
  expect(await play([], { fields: { result: { id: "{{runId}}" } } })).toMatchObject([{ result: { id: "r1" } }]);
});

test("unchecked lets an illegal event through as written", async () => {
  const event = { type: "TEXT_MESSAGE_END", messageId: "never-started" };
  await expect(play([{ event }])).rejects.toThrow("unchecked: true");
  expect((await play([{ event }], { fields: { unchecked: true } }))[0]).toMatchObject(event);
});
