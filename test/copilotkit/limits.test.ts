import { expect, onTestFinished, test } from "vitest";
import { ABANDONED_LIMITS } from "../../src/core/copilotkit/going-runs.js";
import { createEngine } from "../../src/core/engine/engine.js";
import { createScenario } from "../../src/core/scenarios/scenario.js";
import { createIndex } from "../../src/core/scenarios/scenario-index.js";
import { THREAD_LIMITS } from "../../src/core/threads/thread.js";
import { eventsOf, mockFor, runInput } from "../support/mock.js";
import { BASE, jsonOf, MODES } from "./modes.js";

/** An engine with a clock that the test moves, and with no sockets, so that thousands of runs are quick. */
function engineFor(text = "Hello there.") {
  let time = 0;
  const timers = new Set();
  const warnings = [];
  const after = (wait, callback) => {
    const timer = { due: time + wait, callback };
    timers.add(timer);
    return () => timers.delete(timer);
  };
  const scenarios = createIndex([createScenario("default", "a test", { steps: [{ text: [text, "!"] }] })], []);
  const engine = createEngine({
    scenarios: () => scenarios,
    stubs: () => [],
    threads: () => [],
    onWarning: (message) => warnings.push(message),
    faults: [],
    services: {},
    speed: Number.POSITIVE_INFINITY,
    clock: { now: () => time, date: () => time, after },
    onError: (error) => expect.unreachable(error),
  });
  onTestFinished(() => engine.parts.runs.close());
  /** Resolves, at the first bytes, to what makes the client leave. */
  const run = (threadId, prompt = "Hi") =>
    new Promise((resolve) => {
      const body = JSON.stringify(
        runInput("", { threadId, messages: [{ id: prompt.slice(0, 9), role: "user", content: prompt }] }),
      );
      const request = { method: "POST", path: "/agent/default/run", query: new URLSearchParams(), headers: {}, body };
      const arrived = () => void setImmediate(() => resolve(leave));
      const leave = engine.handle(request, { start() {}, write: arrived, end: arrived, drop() {} });
    });
  return {
    engine,
    timers,
    warnings,
    run,
    abandon: async (threadId) => (await run(threadId, "Hi #pause"))(),
    ids: () => engine.parts.threads.list().map(({ id }) => id),
    statuses: () => engine.parts.journal.summaries().map(({ status }) => status),
    pass(milliseconds) {
      time += milliseconds;
      for (const timer of timers) if (timer.due <= time && timers.delete(timer)) timer.callback();
    },
  };
}

test("past the count, the thread that ran longest ago goes, but never one that a client is reading", async () => {
  const { run, ids, warnings } = engineFor();
  await run("read", "Hi #pause");
  for (let number = 0; number <= THREAD_LIMITS.threads + 1; number++) await run(`t${number}`);
  expect(ids()).toHaveLength(THREAD_LIMITS.threads + 1);
  expect(ids().slice(-2)).toEqual(["t2", "read"]);
  expect(warnings).toEqual([expect.stringContaining('The oldest thread, "t0", was dropped.')]);
});

test("past the total size, the oldest threads go", async () => {
  const { run, ids } = engineFor();
  // A thread holds a message twice: in its history, and in its latest messages.
  const prompt = "x".repeat(THREAD_LIMITS.total / 11);
  for (const id of "abcdef") await run(id, prompt);
  expect(ids().join("")).toBe("fedcb");
});

test("a thread that outgrows its limit keeps every turn, with notes in place of its largest texts", async () => {
  const { engine, run } = engineFor("x".repeat(1_000_000));
  for (let count = 1; count <= 10; count++) await run("t", `turn${count}`);
  const { runs, size } = engine.parts.threads.get("t");
  expect(runs.map((json) => /"content":"(\w+)"/.exec(json)[1])).toHaveLength(10);
  expect(runs[0]).toContain("characters, too large to keep");
  expect(size).toBeLessThan(2 * THREAD_LIMITS.thread);
});

test("the history says so when a run was too large to keep", async () => {
  const { engine, run } = engineFor("x".repeat(THREAD_LIMITS.run));
  await run("t");
  expect(engine.parts.threads.get("t").runs.join("")).toContain("too large to keep");
});

test("a run whose client has left ends after five minutes, and its thread stays", async () => {
  const { abandon, statuses, ids, pass, timers } = engineFor();
  await abandon("t");
  pass(ABANDONED_LIMITS.age - 1);
  expect(statuses()).toEqual(["paused"]);
  pass(1);
  expect([statuses(), ids(), timers.size]).toEqual([["aborted"], ["t"], 0]);
});

test("past the count of such runs, the one that was left first ends", async () => {
  const { abandon, statuses } = engineFor();
  for (let number = 0; number <= ABANDONED_LIMITS.runs; number++) await abandon(`t${number}`);
  expect(statuses()).toEqual(["aborted", ...Array(ABANDONED_LIMITS.runs).fill("paused")]);
});

test("forgetting ends such runs and keeps no trace of them, but lets a run that is being read go on", async () => {
  const { engine, run, abandon, statuses, ids, timers } = engineFor();
  await abandon("left");
  await run("read", "Hi #pause");
  engine.forget();
  expect([statuses(), ids(), timers.size]).toEqual([["paused"], [], 0]);
});

test("closing the mock leaves no timer of such a run", async () => {
  const { engine, abandon, timers } = engineFor();
  await abandon("t");
  expect(timers.size).toBe(1);
  engine.parts.runs.close();
  expect(timers.size).toBe(0);
});

test("DELETE /__mock/runs forgets the threads", async () => {
  const { url } = await mockFor();
  const runtime = MODES.REST(fetch, url + BASE);
  await eventsOf(runtime.agent("run", runInput("Hi")));
  await fetch(`${url}/__mock/runs`, { method: "DELETE" });
  expect((await jsonOf(runtime.resource("GET", "/threads"))).threads).toEqual([]);
});
