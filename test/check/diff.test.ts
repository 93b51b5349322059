import { expect, test } from "vitest";
import { worstOf } from "../../src/features/check/changes.js";
import { compare } from "../../src/features/check/compare.js";
import { Outline } from "../../src/features/check/outline.js";
import { inspectRecording } from "../../src/features/check/recorded.js";
import { call, custom, FINISH, interrupted, jsonl, run, START, say, step } from "./streams.js";

async function sideOf(events) {
  const outline = new Outline();
  return { outline, problems: await inspectRecording([Buffer.from(jsonl(events))], outline.see) };
}

const hello = run(say("m", "Hello"));
const valued = (value) => run(custom("c", value));
const state = (snapshot, ...delta) => run({ type: "STATE_SNAPSHOT", snapshot }, { type: "STATE_DELTA", delta });
const ending = (fields) => [START, { ...FINISH, ...fields }];
const failing = (code) => [START, { type: "RUN_ERROR", message: "No", code }];
const activity = (content) => run({ type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: "plan", content });

test.each([
  ["nothing", hello, hello, "none", undefined],
  ["the order of keys", valued({ a: 1, b: 2 }), valued({ b: 2, a: 1 }), "none", undefined],
  ["other words", hello, run(say("m", "Howdy")), "cosmetic", "text"],
  ["other ids", hello, run(say("n", "Hello")), "cosmetic", "ids"],
  ["other deltas", hello, run(say("m", "Hel", "lo")), "cosmetic", "chunking"],
  [
    "chunks for triads",
    run(say("m", "Hi"), call("c", "f", { a: 1 })),
    run(
      { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "Hi" },
      { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "f", delta: '{"a":1}' },
    ),
    "cosmetic",
    "chunking",
  ],
  ["other timing", hello, hello.map((event) => ({ ...event, timestamp: 1 })), "cosmetic", "timing"],
  ["a whole price for a fraction", valued({ price: 20 }), valued({ price: 19.9 }), "cosmetic", "custom.c.price"],
  ["an empty list", valued([{ id: 1 }]), valued([]), "cosmetic", "custom.c"],
  ["other ids as keys", state({ 17: { a: 1 } }), state({ 18: { a: 2 } }), "cosmetic", "state.*.a"],
  [
    "a patch for a snapshot",
    state({ list: [{ a: 1 }] }),
    state({ list: [] }, { op: "add", path: "/list/-", value: { a: 2 } }),
    "cosmetic",
    "state.list",
  ],
  ["an added step", hello, run(step("s"), say("m", "Hello")), "compatible", "step.s"],
  ["an added field", valued({}), valued({ a: 1 }), "compatible", "custom.c.a"],
  ["an added field on an event", ending({}), ending({ model: "x" }), "compatible", "field.model"],
  ["an added unknown event", run(), run({ type: "PING" }), "compatible", "event.PING"],
  ["a value for a null", valued({ a: null }), valued({ a: "x" }), "compatible", "custom.c.a"],
  ["a missing custom event", valued(1), run(), "breaking", "custom.c"],
  ["a missing step", run(step("s")), run(), "breaking", "step.s"],
  ["a missing tool", run(call("c", "f", {})), run(), "breaking", "tool.f"],
  ["missing text", hello, run(), "breaking", "text"],
  ["a missing field in a list", valued([{ a: 1, b: 1 }]), valued([{ a: 1 }]), "breaking", "custom.c[].b"],
  ["a field that some items lack", valued([{ a: 1 }]), valued([{ a: 1 }, {}]), "breaking", "custom.c[].a"],
  ["a null for a value", valued({ a: "x" }), valued({ a: null }), "breaking", "custom.c.a"],
  [
    "another type in arguments",
    run(call("c", "f", { id: 1 })),
    run(call("c", "f", { id: "1" })),
    "breaking",
    "tool.f.args.id",
  ],
  [
    "another type in a result",
    run(call("c", "f", {}, { ok: true })),
    run(call("c", "f", {}, { ok: 1 })),
    "breaking",
    "tool.f.result.ok",
  ],
  [
    "another type in a patch",
    state({ n: 1 }),
    state({ n: 1 }, { op: "replace", path: "/n", value: "1" }),
    "breaking",
    "state.n",
  ],
  ["another type in an activity", activity({ n: 1 }), activity({ n: [] }), "breaking", "activity.plan.n"],
  ["a missing field in the run's result", ending({ result: { a: 1 } }), ending({ result: {} }), "breaking", "result.a"],
  ["another error code", failing("A"), failing("B"), "breaking", "error.code"],
  ["an error for an answer", hello, failing("A"), "architectural", "ending"],
  ["an interrupt for a success", run(), [START, interrupted("i")], "architectural", "ending"],
  ["an illegal stream", hello, hello.toSpliced(1, 1), "architectural", "stream"],
  ["no event stream", hello, ["<html></html>"], "architectural", "stream"],
])("a difference of %s has its severity and path", async (_, a, b, severity, path) => {
  const changes = compare(await sideOf(a), await sideOf(b));
  expect([worstOf(changes), changes[0]?.path]).toEqual([severity, path]);
});
