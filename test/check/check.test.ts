import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { inspectLive } from "../../src/features/check/live.js";
import { ANSWER, mockFor } from "../support/mock.js";
import {
  backendOf,
  call,
  custom,
  errorsOf,
  FINISH,
  findingsIn,
  jsonl,
  rulesOf,
  run,
  START,
  say,
  sse,
} from "./streams.js";

async function live(url, prompt = "Hello", more = {}) {
  const backend = {
    url: new URL(url),
    headers: { origin: "http://localhost:5173" },
    body: {},
    timeout: 30_000,
    ...more,
  };
  return (await inspectLive(backend, prompt)).list;
}

/** A busy machine can hold an instant reply long enough to look like a proxy. */
const untimed = (problems) => problems.filter(({ rule }) => rule !== "buffered");

const BROKEN = [
  START,
  { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "a" },
  { type: "STEP_STARTED" },
  "[DONE]",
];

test("a patch that cannot apply is an error, and later patches meet the state as it was", async () => {
  const patch = (op, path) => ({ type: "STATE_DELTA", delta: [{ op, path, value: 1 }] });
  const events = run(
    { type: "STATE_SNAPSHOT", snapshot: { a: 0 } },
    patch("replace", "/b"),
    patch("remove", "/a"),
    patch("replace", "/a"),
  );
  expect(await findingsIn(jsonl(events))).toMatchObject([
    { rule: "patch", event: 3 },
    { rule: "patch", event: 5 },
  ]);
});

test("one misshapen event is one error, and not one for each event after it", async () => {
  expect(rulesOf(await findingsIn(jsonl([{ type: "RUN_STARTED", runId: "r" }, ...say("m", "a"), FINISH])))).toEqual([
    "event-shape",
  ]);
});

test("a frame over the client's 10 MB is an error", async () => {
  expect(rulesOf(await findingsIn(sse(run(custom("big", "x".repeat(11 * 2 ** 20))))))).toEqual(["framing"]);
});

test("errors past the first thousand are counted", async () => {
  const problems = await findingsIn(
    jsonl(run(Array.from({ length: 1500 }, (_, n) => ({ type: "STEP_FINISHED", stepName: `s${n}` })))),
  );
  expect(problems).toHaveLength(1001);
  expect(problems.at(-1)).toMatchObject({ severity: "error", rule: "not-open", count: 500 });
});

const faultsIn = (...groups) =>
  listFaults()
    .filter(({ group }) => groups.includes(group))
    .map(({ name }) => name);
const ROUTES = ["/agent", ANSWER];

test.each([...faultsIn("illegal"), "drop", "cut", "http", "gateway", "flaky"])("#%s is an error", async (fault) => {
  const mock = await mockFor();
  for (const path of ROUTES) expect(errorsOf(await live(mock.url + path, `Hello #${fault}`))).not.toEqual([]);
});

test.each([...faultsIn("tolerated"), "no-cors"])("#%s is a warning", async (fault) => {
  const mock = await mockFor();
  for (const path of ROUTES)
    expect(untimed(await live(mock.url + path, `Hello #${fault}`))).toMatchObject([{ severity: "warning" }]);
});

test.each([...faultsIn("awkward"), "fail", "cancel", "empty", "instant", "wait=5ms", "stall=5ms"])(
  "#%s passes",
  async (fault) => {
    const mock = await mockFor();
    for (const path of ROUTES) expect(untimed(await live(mock.url + path, `Hello #${fault}`))).toEqual([]);
  },
);

test("a stream that arrives all at once is a warning, and a paced one is not", async () => {
  const mock = await mockFor({
    speed: 1,
    scenarios: { paced: { delay: "150ms", steps: [{ text: "a b c d e f g h" }] } },
  });
  const [held, paced] = await Promise.all(
    ["#paced #burst", "#paced"].map((prompt) => live(`${mock.url}/agent`, prompt)),
  );
  expect(held).toMatchObject([{ severity: "warning", rule: "buffered" }]);
  expect(paced).toEqual([]);
});

test("a live problem has its line in the reply", async () => {
  const { url } = await backendOf(() => BROKEN);
  expect(
    errorsOf(await live(url))
      .slice(0, 3)
      .map(({ line }) => line),
  ).toEqual([3, 5, 7]);
});

test("a backend that is down, silent or no event stream is an error", async () => {
  const silent = await backendOf((response) => void response.write(sse([START, ...call("c", "f", {})])));
  expect(await live(silent.url, "Hi", { timeout: 500 })).toMatchObject([
    { rule: "http", message: expect.stringContaining("silent for 500 ms") },
  ]);
  await silent.stop();
  expect(await live(silent.url)).toMatchObject([{ rule: "http", message: expect.stringContaining("ECONNREFUSED") }]);
  const plain = await backendOf((response) => void response.end('{"answer":"Hi"}'));
  expect(errorsOf(await live(plain.url))).toMatchObject([
    { rule: "no-events", message: expect.stringContaining("answer") },
  ]);
});
