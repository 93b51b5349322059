import { expect, test } from "vitest";
import { readScenario } from "../../src/core/loading/read-file.js";
import { call, FINISH, findingsIn, jsonl, run, START, say } from "./streams.js";

const ending = (outcome, ...events) => [START, ...events.flat(), { ...FINISH, outcome }];
const pending = (pendingToolCallIds, ...events) => ending({ type: "success", pendingToolCallIds }, ...events);
const asking = (...ids) => ending({ type: "interrupt", interrupts: ids.map((id) => ({ id, reason: "consent" })) });
const withArgs = (...deltas) => call("c", "f", {}).toSpliced(1, 1, ...deltas.map((delta) => args(delta)));
const args = (delta) => ({ type: "TOOL_CALL_ARGS", toolCallId: "c", delta });
const chunk = (delta) => ({ type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "f", delta });
const ERROR = { type: "RUN_ERROR", message: "No" };
const PLAN = { messageId: "a", activityType: "plan" };
const DELTA = { type: "ACTIVITY_DELTA", ...PLAN, patch: [{ op: "replace", path: "/n", value: 1 }] };
const snapshot = (content) => ({ type: "ACTIVITY_SNAPSHOT", ...PLAN, content });
const RESTATED = {
  type: "MESSAGES_SNAPSHOT",
  messages: [{ id: "a", role: "activity", activityType: "plan", content: { n: 0 } }],
};
const WORK = say("m", "x").map((event) => ({ ...event, subagentRunId: "s" }));
const [ANNOUNCED, DONE] = [
  { type: "SUBAGENT_STARTED", subagentRunId: "s", name: "helper" },
  { type: "SUBAGENT_FINISHED", subagentRunId: "s" },
];
const elsewhere = (events) => events.map((event) => ("threadId" in event ? { ...event, threadId: "b" } : event));

test.each([
  ["run-ids", "another run id", [START, { ...FINISH, runId: "b" }]],
  ["run-ids", "another thread id", [START, { ...FINISH, threadId: "b" }]],
  ["pending-calls", "an answered call", pending(["c"], call("c", "f", {}, 1))],
  ["pending-calls", "a call left out", pending(["c"], call("c", "f", {}), call("d", "f", {}))],
  ["no-snapshot", "a delta first", run(DELTA)],
  ["repeated-id", "two interrupts", asking("i", "i")],
  ["repeated-id", "two tools", run(call("c", "f", {}), withArgs().with(0, call("c", "g", {})[0]))],
  ["repeated-id", "a message and a result", run(say("of-c", "x"), call("c", "f", {}, 1))],
  ["late-subagent", "no announcement", run(WORK)],
  ["late-subagent", "work first", run(WORK, ANNOUNCED, DONE)],
  ["arguments", "sent twice", run(withArgs("{}", "{}"))],
  ["arguments", "sent again in a reopened call", run(withArgs("{}"), withArgs("{}"))],
  ["arguments", "cut off in chunks", run(chunk('{"a":'))],
  ["arguments", "wrong before an error", [START, ...withArgs("{'a': 1}"), ERROR]],
])("%s warns of %s", async (rule, _, events) => {
  expect(await findingsIn(jsonl(events))).toMatchObject([{ severity: "warning", rule }]);
});

test.each([
  ["a reopened message", run(say("m", "a"), say("m", "b"))],
  ["a reopened call", run(withArgs('{"a":'), withArgs("1}"))],
  ["a call with no arguments", run(withArgs())],
  ["arguments cut off by an error", [START, chunk('{"a":'), ERROR]],
  ["arguments cut off by a cancellation", ending({ type: "cancelled" }, withArgs('{"a":'))],
  ["an empty list of pending calls", pending([], call("c", "f", {}))],
  ["pending chunks", pending(["c"], call("d", "f", {}, 1), chunk("{}"))],
  ["a subagent that is announced first", run(ANNOUNCED, WORK, DONE)],
  ["a delta for an earlier run's activity", [...run(snapshot({ n: 0 })), ...run(DELTA)]],
  ["a delta for an activity that the messages restate", run(snapshot({}), RESTATED, DELTA)],
  [
    "a delta for another thread's state",
    [...run({ type: "STATE_SNAPSHOT", snapshot: {} }), ...elsewhere(run({ type: "STATE_DELTA", delta: DELTA.patch }))],
  ],
])("%s is legal", async (_, events) => {
  expect(await findingsIn(jsonl(events))).toEqual([]);
});

const scenarioOf = (events) => readScenario("a.json", JSON.stringify({ steps: events.map((event) => ({ event })) }));

test("a scenario that a backend would be warned of loads", () => {
  const { scenario, problems } = scenarioOf([...withArgs("{}", "{}"), DELTA, ...WORK, ANNOUNCED, DONE]);
  expect([scenario?.name, problems]).toEqual(["a", []]);
});

test.each([
  ["THINKING_START", "REASONING_START"],
  ["THINKING_TEXT_MESSAGE_CONTENT", "REASONING_MESSAGE_CONTENT"],
])("%s in a scenario is pointed to %s", (type, successor) => {
  expect(scenarioOf([{ type }]).problems).toMatchObject([{ message: expect.stringContaining(successor) }]);
});
