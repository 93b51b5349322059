import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { FOLLOW_UP, mockFor } from "../support/mock.js";
import { backendOf, jsonl, run, START, say, sse } from "./streams.js";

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
    say("a", "y").with(0, { type: "TEXT_MESSAGE_START", messageId: "a", role: "user" }),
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

test("a wrong content type and missing CORS are warnings", async () => {
  const { url } = await backendOf((response) => void response.setHeader("content-type", "text/plain").end(sse(run())));
  expect(await checked([url])).toMatchObject({
    code: 0,
    verdicts: [{ problems: [{ rule: "content-type" }, { rule: "cors" }, { rule: "cors" }] }],
  });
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
