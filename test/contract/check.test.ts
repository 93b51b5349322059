import { join } from "node:path";
import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { inspectLive } from "../../src/features/contract/live.js";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ANSWER, FOLLOW_UP, mockFor } from "../support/mock.js";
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

async function checked(args, options?) {
  const { code, stdout } = await cli(["check", "--json", ...args], options);
  return { code, verdicts: JSON.parse(stdout) };
}

const BROKEN = [
  START,
  { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "a" },
  { type: "STEP_STARTED" },
  "[DONE]",
];

test("every problem is reported, with its rule, event, line and fix", async () => {
  const cwd = folderOf({ "bad.sse": sse(BROKEN), "good.log": sse(run()) });
  const { code, verdicts } = await checked(["bad.sse", "good.log"], { cwd });
  expect(code).toBe(1);
  expect(verdicts).toMatchObject([
    {
      source: "bad.sse",
      ok: false,
      problems: [
        {
          severity: "error",
          rule: "not-open",
          event: 2,
          line: 3,
          message: expect.stringContaining("Send TEXT_MESSAGE_START first"),
        },
        { rule: "event-shape", event: 3, line: 5, message: expect.stringContaining("stepName is missing") },
        { rule: "bad-json", event: 4, line: 7 },
        { rule: "no-terminal" },
      ],
    },
    { source: "good.log", ok: true, problems: [] },
  ]);
  expect((await cli(["check", "bad.sse"], { cwd })).stdout).toContain(
    "bad.sse:3  error not-open (event 2): TEXT_MESSAGE_CONTENT",
  );
});

test.each([[["-"]], [[]]])("standard input is checked when the operands are %j", async (args) => {
  expect(await checked(args, { input: sse(run()) })).toEqual({
    code: 0,
    verdicts: [{ source: "stdin", ok: true, problems: [] }],
  });
  expect(await checked(args)).toMatchObject({ code: 1, verdicts: [{ problems: [{ rule: "no-events" }] }] });
});

test("warnings are grouped, and do not fail the check", async () => {
  const events = run(
    say("a", "x"),
    say("a", "y"),
    say("a", "z"),
    { type: "PING" },
    { type: "PING" },
    { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "f", parentMessageId: null },
  );
  const { code, verdicts } = await checked([], { input: jsonl(events.map((event) => ({ ...event, model: "x" }))) });
  expect(code).toBe(0);
  expect(verdicts[0].problems.map(({ severity, rule, event, count }) => [severity, rule, event, count])).toEqual([
    ["warning", "unknown-field", 1, 12],
    ["warning", "repeated-id", 5, 2],
    ["warning", "unknown-event", 11, 2],
    ["warning", "null-field", 13, undefined],
  ]);
});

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

test("a stream's text cannot steer the terminal", async () => {
  const { stdout } = await cli(["check"], { input: jsonl(run({ type: "STEP_FINISHED", stepName: "\u001b[2J\nok" })) });
  expect(stdout).toContain('"\\u001b[2J\\u000aok"');
});

test("a folder's scenario files are held to the same rules as its recordings", async () => {
  const files = {
    "r/good.md": "Fine.",
    "r/open.yaml": "steps:\n  - event: { type: STEP_STARTED, stepName: a }\n",
    "r/open-too.jsonl": jsonl(run({ type: "STEP_STARTED", stepName: "a" })),
    "r/typo.yaml": "steps:\n  - txt: Hi\n",
    "r/README.md": "Notes.",
  };
  const cwd = folderOf(files);
  const { code, verdicts } = await checked(["r", "r/typo.yaml", "r/none.md"], { cwd });
  expect(code).toBe(1);
  expect(
    verdicts.map(({ source, problems }) => [source.slice(2), ...problems.map(({ rule, line }) => [rule, line])]),
  ).toEqual([
    ["good.md"],
    ["open-too.jsonl", ["left-open", 3]],
    ["open.yaml", ["left-open", 2]],
    ["typo.yaml", ["file", 2]],
    ["typo.yaml", ["file", 2]],
    ["none.md", ["file", undefined]],
  ]);
});

test("the bundled folder passes, and an empty one does not", async () => {
  const { verdicts } = await checked([
    join(ROOT, "responses"),
    join(ROOT, "responses/ui/get_status/fixture.yaml"),
    folderOf(),
  ]);
  expect(verdicts.length).toBeGreaterThan(20);
  expect(verdicts.filter(({ problems }) => problems.length > 0)).toEqual([verdicts.at(-1)]);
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

test("a wrong content type and missing CORS are warnings", async () => {
  const { url } = await backendOf((response) => void response.setHeader("content-type", "text/plain").end(sse(run())));
  expect(await checked([url])).toMatchObject({
    code: 0,
    verdicts: [{ problems: [{ rule: "content-type" }, { rule: "cors" }, { rule: "cors" }] }],
  });
});

test("a live problem has its line in the reply", async () => {
  const { url } = await backendOf(() => BROKEN);
  expect(
    errorsOf(await live(url))
      .slice(0, 3)
      .map(({ line }) => line),
  ).toEqual([3, 5, 7]);
});

test("--prompt, --header and --body reach the backend, and a credential never reaches the output", async () => {
  const { url, requests } = await backendOf(
    (response, { url, headers }) => void response.writeHead(401).end(`Bad ${headers.authorization} at ${url}`),
  );
  const flags = ["--prompt", "Hi", "--header", "Authorization: Bearer sesame-123", "--body", '{"state":{"a":1}}'];
  const { code, stdout, stderr } = await cli(["check", `${url}/chat?key=sesame-456`, ...flags]);
  expect(requests).toMatchObject([
    { headers: { authorization: "Bearer sesame-123" }, body: { state: { a: 1 }, messages: [{ content: "Hi" }] } },
  ]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("HTTP 401")]);
  expect(stdout + stderr).not.toContain("sesame");
});

test("the follow-up route is checked in a conversation that the answer route has opened", async () => {
  const mock = await mockFor();
  expect(await checked([mock.url + FOLLOW_UP])).toMatchObject({ code: 0 });
  const [answer, followUp] = mock.runs();
  expect(followUp.request).toMatchObject({
    conversationId: answer.threadId,
    conversationToken: answer.events[1].value.conversationToken,
  });
});

test("nothing is approved unless --reply says so", async () => {
  const mock = await mockFor();
  await checked([`${mock.url}/agent`, "--prompt", "#approval"]);
  expect(mock.runs()).toHaveLength(1);
  expect(await checked([`${mock.url}/agent`, "--prompt", "#approval", "--reply", '{"approved":false}'])).toMatchObject({
    code: 0,
  });
  expect(mock.runs()[2].request.resume).toMatchObject([{ payload: { approved: false } }]);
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

test.each([
  [["localhost:1/agent"], "http or https"],
  [["--header", "Bearer sesame", "http://127.0.0.1:1"], "--header"],
  [["--body", "[]", "http://127.0.0.1:1"], "--body"],
  [["--timeout", "30", "http://127.0.0.1:1"], "--timeout"],
])("check %j is wrong use", async (args, hint) => {
  const { code, stderr } = await cli(["check", ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(hint)]);
  expect(stderr).not.toContain("sesame");
});
