import { expect, test } from "vitest";
import { readHar } from "../../src/core/recordings/har.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { entry, har, input, user } from "./har.js";
import { call, custom, interrupted, run, START, say, sse } from "./streams.js";

const HELLO = run(say("m", "Grüß\u2028dich 🎉"));
const HI = input([user("Hi")]);

function turnsIn(...entries) {
  return readHar(har(...entries)).turns.map(({ recording }) => {
    const [header, ...events] = recording
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { ...header, events };
  });
}

test.each([
  ["plain text", entry(HI, HELLO)],
  ["base64", entry(HI, { encoding: "base64", text: Buffer.from(sse(HELLO)).toString("base64") })],
  ["a wrong content type", entry(HI, { mimeType: "x-unknown", text: `: hello\n\n${sse(HELLO)}` })],
  ["Chrome's list of frames", entry(HI, {}, { _eventSourceMessages: HELLO.map((e) => ({ data: JSON.stringify(e) })) })],
  ["CopilotKit's REST route", entry(HI, HELLO, { url: "http://localhost:3000/api/copilotkit/agent/default/run" })],
  ["CopilotKit's single route", entry({ method: "agent/run", params: { agentId: "default" }, body: HI }, HELLO)],
])("a reply as %s is a turn that replays", async (_, one) => {
  expect(turnsIn(one)).toMatchObject([{ route: "agent", prompt: "Hi", turn: 1, events: HELLO }]);
  const { turns, problems } = readHar(`\uFEFF${har(one)}`);
  expect(problems).toEqual([]);
  expect(textOf(await ask(await mockFor({ scenarios: { "a.jsonl": turns[0].recording } }), "Hi"))).toBe(
    "Grüß\u2028dich 🎉",
  );
});

test("other traffic is passed over in silence, and a thread's history answers no prompt", () => {
  const script = entry({}, { mimeType: "text/javascript", text: sse(HELLO) });
  script.request.method = "GET";
  const entries = [
    script,
    entry({ method: "info" }, { mimeType: "application/json", text: "{}" }),
    entry({ model: "x", messages: [user("Hi")] }, [{ choices: [] }, "[DONE]"]),
    entry({ method: "agent/connect", body: HI }, { text: "", size: 0 }),
    entry(HI, {}, { status: 307 }),
    entry(HI, HELLO, { url: "http://localhost/agent/default/connect" }),
    entry({ q: "Why?" }, HELLO, { url: "http://localhost/rest/orgs/o/agents/a/follow-up?x=1" }),
  ];
  expect(readHar(har(...entries)).problems).toEqual([]);
  expect(turnsIn(...entries)).toMatchObject([{ prompt: "" }, { route: "follow-up", prompt: "Why?" }]);
});

test("requests are joined by the ids that they answer, and two answers give two turns", () => {
  const asking = [START, interrupted("i1")];
  const calling = run(call("c1", "confirm", {}));
  const resumed = (approved) => input([user("Refund")], { resume: [{ interruptId: "i1", payload: { approved } }] });
  const [refunded, kept, booked] = ["Refunded", "Kept", "Booked"].map((text) => run(say(text, text)));
  const turns = turnsIn(
    entry(input([user("Refund")]), asking, { timings: { wait: 120.4 } }),
    entry(input([user("Book")]), calling),
    entry(resumed(true), refunded, { timings: { wait: -1 } }),
    entry(input([user("Book"), { id: "t", role: "tool", toolCallId: "c1", content: "yes" }]), booked),
    entry(resumed(false), kept),
    entry({ ...resumed(true), threadId: "another" }, refunded),
  );
  expect(turns).toMatchObject([
    { prompt: "Refund", waits: [120, 0], events: [...asking, ...refunded] },
    { prompt: "Book", events: [...calling, ...booked] },
    { prompt: "Refund", events: [...asking, ...kept] },
    { prompt: "", events: refunded },
  ]);
});

test("turns are in the order of time, and Chrome's times give the pace", () => {
  const _eventSourceMessages = run().map((event, n) => ({ time: 1767225600.5 + n, data: JSON.stringify(event) }));
  const turns = turnsIn(
    entry(input([user("Second")]), HELLO, { startedDateTime: "2026-01-01T01:00:09.000+01:00" }),
    entry(input([user("First")]), run(), { startedDateTime: "2026-01-01T00:00:00.000Z", _eventSourceMessages }),
  );
  expect(turns).toMatchObject([
    { prompt: "First", events: [{ timestamp: 1767225600500 }, { timestamp: 1767225601500 }] },
    { prompt: "Second" },
  ]);
});

test.each([
  ["skipped", "did not keep", entry(HI, { size: 900 })],
  ["skipped", "did not keep", entry(HI, { comment: "Response bodies are not included." }, { status: 0 })],
  ["skipped", "only the start", entry(HI, { text: sse(HELLO).slice(0, 99), size: 2_000_000 })],
  ["skipped", "protobuf", entry(HI, { mimeType: "application/vnd.ag-ui.event+proto", text: "AAAA" })],
  ["skipped", "lacks", null],
  ["http", "HTTP 503", entry(HI, { text: "Busy" }, { status: 503 })],
  ["no-events", "no events", entry(HI, { text: JSON.stringify(HELLO) })],
  ["framing", "CRLF", entry(HI, { text: sse(HELLO).replaceAll("\n", "\r\n") })],
  ["framing", "blank line", entry(HI, { text: sse(HELLO).replaceAll("\n\n", "\n") })],
])("a reply that a recording cannot hold is said: %s, %s", (rule, words, odd) => {
  expect(readHar(har(entry(HI, HELLO), odd)).problems).toMatchObject([
    { severity: "warning", rule, message: expect.stringMatching(`^Request 2 .*${words}`) },
  ]);
});

test.each([
  ["cut off", har(entry(HI, HELLO)).slice(0, 200)],
  ["no AG-UI stream", har()],
  ["25 MB", " ".repeat(26 * 2 ** 20)],
])("a file that gives no turn is an error: %s", (words, text) => {
  expect(readHar(text)).toMatchObject({
    turns: [],
    problems: [{ severity: "error", rule: "file", message: expect.stringContaining(words) }],
  });
});

test("text that Chrome has garbled is warned of", () => {
  expect(readHar(har(entry(HI, run(say("m", "GrÃ¼ÃŸ"))))).problems).toMatchObject([
    { severity: "warning", message: expect.stringContaining("charset=utf-8") },
  ]);
});

test("no credential reaches a recording, and ordinary values do", () => {
  const headers = Object.entries({
    ":authority": "shop.example",
    Authorization: "Bearer sesame/one+1",
    "Proxy-Authorization": `Basic ${btoa("ann:sesame-two")}`,
    "X-Who": "eyJsesame.three.x",
    Cookie: "mail=ann@shop.example.org; s=sesame%3Afour-4444444",
    "X-Session-Id": "thread-a",
    "X-Auth-User-Id": "10023456",
  }).map(([name, value]) => ({ name, value }));
  const secrets = ["sesame/one+1", "sesame%2Fone%2B1", "sesame-two", "eyJsesame.three.x", "sesame:four-4444444"];
  const ordinary = ["shop.example", "ann@shop.example.org", "thread-a", '{"id":10023456}'];
  const echo = run(custom("echo", [...secrets, "sesame-five", "sesame-six", { "sesame-two": 1 }]), "sesame-two");
  const body = input([user("I am ann@shop.example.org")], { forwardedProps: { apiKey: "sesame-six" } });
  const { turns, problems } = readHar(
    har(entry(body, [...echo, custom("plain", ordinary)], { headers, url: "http://localhost/a?key=sesame-five" })),
  );
  expect(JSON.stringify(turns)).not.toContain("sesame");
  expect(turns[0].prompt).toBe("I am ann@shop.example.org");
  expect(turns[0].recording).toContain(JSON.stringify(ordinary));
  expect(problems).toMatchObject([{ severity: "warning", message: expect.stringContaining("[hidden]") }]);
});

test("with both answers to an interrupt in the file, each reply plays its own", async () => {
  const resume = (interruptId, approved) => [{ interruptId, status: "resolved", payload: { approved } }];
  const answer = (approved, text) => entry({ ...HI, resume: resume("i", approved) }, run(say("m", text)));
  const file = har(entry(HI, [START, interrupted("i")]), answer(true, "Refunded"), answer(false, "Kept"));
  const { turns } = readHar(file);
  const mock = await mockFor({ scenarios: { "a.jsonl": turns[0].recording, "b.jsonl": turns[1].recording } });
  for (const [approved, text] of [
    [true, "Refunded"],
    [false, "Kept"],
  ]) {
    const [{ id }] = (await ask(mock, "Hi")).at(-1).outcome.interrupts;
    const reply = post(`${mock.url}/agent`, runInput("Hi", { resume: resume(id, approved) }));
    expect(textOf(await eventsOf(reply))).toBe(text);
  }
});

test("a credential deep in forwardedProps or in the state is hidden, and a click's own data is not", () => {
  const forwardedProps = { config: { apiKey: "sesame-nested-1" }, a2uiAction: { key: "hotel-lisbon-7" } };
  const body = { ...HI, forwardedProps, state: { user: { accessToken: "sesame-state-2" } } };
  const [{ recording }] = readHar(har(entry(body, run(custom("echo", body))))).turns;
  expect(recording).not.toContain("sesame");
  expect(recording).toContain("hotel-lisbon-7");
});
