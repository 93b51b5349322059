import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { ANSWER, FOLLOW_UP, mockFor } from "../support/mock.js";
import { entry, har, input, user } from "./har.js";
import { backendOf, call, custom, FINISH, jsonl, run, START, say, step } from "./streams.js";

/** A backend for both routes that words its answers its own way. */
function widgetBackend({ header = {}, result = {}, isHeaderLate = false, threadId = undefined } = {}) {
  return backendOf((_, { url, body }) => {
    const isFirst = url.endsWith("answer");
    const ids = { threadId: isFirst ? "c1" : (threadId ?? body.conversationId) };
    const first = isFirst && { followUpEnabled: true, conversationToken: "k" };
    const middle = [
      [custom("header", { contentFormat: "text/markdown", ...first, ...header })],
      step("searching"),
      step("thinking"),
      say("m", "Other words."),
    ];
    const ending = { ...FINISH, ...ids, result: { completionReason: "ANSWERED", answerGenerated: true, ...result } };
    return [{ ...START, ...ids }, ...(isHeaderLate ? middle.reverse() : middle).flat(), ending];
  });
}

const responses = { "default.md": "---\nexample: Hello\n---\nOne.", "follow-up.md": "---\nexample: More\n---\nTwo." };

test.each([
  [{}, 0, /default: c\w+.*follow-up: c\w+/s],
  [{ result: { completionReason: "DONE" } }, 1, /breaking.*result.completionReason.*was "ANSWERED", is "DONE"/],
  [{ result: { answerGenerated: false } }, 1, /breaking.*result.answerGenerated.*was true, is false/],
  [{ header: { contentFormat: "text/plain" } }, 1, /breaking.*custom.header.contentFormat/],
  [{ header: { followUpEnabled: false } }, 1, /breaking.*custom.header.followUpEnabled/],
  [{ isHeaderLate: true }, 1, /breaking.*custom.header: The header comes after/],
  [{ threadId: "c2" }, 1, /breaking.*follow-up: threadId: .*"c2".*"c1"|breaking.*threadId: .*"c2".*"c1"/],
])("diff judges a widget's backend with %j", async (change, code, stdout) => {
  const { url } = await widgetBackend(change);
  expect(await cli(["diff", folderOf(responses), url + ANSWER])).toMatchObject({
    code,
    stdout: expect.stringMatching(stdout),
  });
});

test("check fails a late header, and a follow-up in another thread", async () => {
  const { url } = await widgetBackend({ isHeaderLate: true, threadId: "c2" });
  const { code, stdout } = await cli(["check", url + FOLLOW_UP]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/error conversation-id.*error header-first/s)]);
});

test("run --all plays the fallbacks on their own routes", async () => {
  expect(await cli(["run", "--all", "--responses", folderOf(responses)])).toMatchObject({ code: 0 });
});

test("the follow-up route's URL skips a scenario for the answer route", async () => {
  const { url } = await widgetBackend();
  const { stdout } = await cli(["diff", folderOf(responses), url + FOLLOW_UP]);
  expect(stdout).toMatch(/default: skipped, as it is not for the follow-up route.*follow-up: c/s);
});

test.each([
  [{ status: 401, json: { error: { code: "expired", message: "Other words" } } }, 0, /login: cosmetic/],
  [{ status: 500, json: { error: { code: "expired", message: "" } } }, 1, /status: The status was 401, is 500/],
  [{ status: 401, json: { error: { code: "denied", message: "" } } }, 1, /reply.error.code.*"expired".*"denied"/],
  [{ status: 401, json: { detail: "" } }, 1, /reply.error: error is missing/],
])("diff compares an HTTP error with %j", async (http, code, stdout) => {
  const ours = { steps: [{ http: { status: 401, json: { error: { code: "expired", message: "Log in" } } } }] };
  const { url } = await mockFor({ scenarios: { login: { steps: [{ http }] } } });
  expect(await cli(["diff", folderOf({ "login.json": JSON.stringify(ours) }), url + ANSWER])).toMatchObject({
    code,
    stdout: expect.stringMatching(stdout),
  });
});

test.each([ANSWER, "/agent"])(
  "on %s, diff plays a dialogue to its end, and a later scenario after its first",
  async (path) => {
    const files = (last) => ({
      "order.yaml": `steps:\n  - { ask: "Which?", as: item }\n  - { ask: "How many?" }\n  - ${last}`,
      "fees.md": "Free.",
      "why.yaml": `when: { after: fees, keywords: [why] }\nsteps: [${last}]`,
    });
    const ours = folderOf(files("{ custom: receipt, value: { total: 1 } }"));
    const [same, other] = [
      await mockFor({ responses: ours }),
      await mockFor({ responses: folderOf(files("{ text: Done }")) }),
    ];
    expect((await cli(["diff", ours, same.url + path])).code).toBe(0);
    expect((await cli(["diff", ours, other.url + path])).stdout).toMatch(/turn 3: custom.receipt.*why: breaking/s);
  },
);

test("diff names a value that differs, but never a token", async () => {
  const stream = (total, conversationToken) => jsonl(run(custom("bill", { total, conversationToken })));
  const { stdout } = await cli(["diff", "a.jsonl", "b.jsonl"], {
    cwd: folderOf({ "a.jsonl": stream(1, "sesame-1"), "b.jsonl": stream(2, "sesame-2") }),
  });
  expect([stdout.includes("custom.bill.total: total was 1, is 2."), stdout.includes("sesame")]).toEqual([true, false]);
});

test.each([0, 2])("events that were copied from a list, with commas and an indent of %i, are read", async (indent) => {
  const text = run(say("m", "Hi"))
    .map((event) => JSON.stringify(event, null, indent))
    .join(",\n");
  expect(await cli(["check", "copied.txt"], { cwd: folderOf({ "copied.txt": text }) })).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("warning"),
  });
});

test("check holds a HAR file's requests to the rules", async () => {
  const tools = [{ name: "pick", description: "", parameters: {} }];
  const asked = {
    id: "a",
    role: "assistant",
    toolCalls: [{ id: "c", type: "function", function: { name: "pick", arguments: "{}" } }],
  };
  const file = har(
    entry(input([user("Hi")], { tools }), run(call("c", "pick", {}))),
    entry(input([user("Hi"), asked, user("Well?", "u2")], { tools }), { text: "Bad request" }, { status: 400 }),
  );
  const { code, stdout } = await cli(["check", "chat.har"], { cwd: folderOf({ "chat.har": file }) });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/error unanswered-call: Request 2 of the HAR file: messages\[1\]/),
  ]);
});
