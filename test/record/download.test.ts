import fc from "fast-check";
import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { withoutIds } from "../check/streams.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, post, runInput, textOf } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { SEED } from "../support/seed.js";
import { download } from "./setup.js";

const SCENARIOS = ["error", "no-answer", "weather", "confirm", "approval", "parallel-tools", "shared-state", "plan"]
  .concat(["subagents", "snapshot", "reasoning", "sampler"])
  .map((name) => `#${name}`);

const resumeOf = (events, payload, status = "resolved") => [
  { interruptId: events.at(-1).outcome.interrupts[0].id, status, payload },
];
const send = (mock, prompt, more, init?) => eventsOf(post(`${mock.url}/agent`, runInput(prompt, more), init));
const replayOf = (...files) =>
  mockFor({ scenarios: Object.fromEntries(files.map(({ text }, at) => [`take${at}.jsonl`, text])) });

/** All that a client can tell of a reply, but for ids and times. */
async function seen(mock, path, q, headers = {}) {
  const body = { q, conversationId: "c", ...runInput(q) };
  const reply = await raw(mock.url + path, { body, headers: { origin: "http://localhost:5173", ...headers } });
  await expect.poll(() => mock.runs().at(-1).ending, { interval: 2 }).toBeDefined();
  const { events, ending } = mock.runs().at(-1);
  const text = JSON.stringify(events.map(({ timestamp, ...event }) => event));
  const ids = [...new Set(text.match(/(?<="(id|\w+Id)":")[^"]{12,}/g))];
  return {
    events: JSON.parse(ids.reduce((renamed, id, at) => renamed.replaceAll(id, `id${at}`), text)).map((event) =>
      event.type === "(not JSON)" ? event.type : event,
    ),
    ending,
    status: reply.status,
    complete: reply.complete,
    cors: reply.headers["access-control-allow-origin"],
    framing: reply.status === 200 ? reply.text.replace(/^data: [^\r\n]*/gm, "data") : reply.text,
  };
}

test("any run, with any faults, replays to the same events and ending, or its download says what is left out", async () => {
  const [source, target] = [await mockFor(), await mockFor()];
  const at = fc.constantFrom("", "=0", "=1", "=6", "=TOOL_CALL_ARGS", "=RUN_FINISHED");
  const faults = listFaults()
    .filter(({ name }) => !["pause", "slow", "split"].includes(name))
    .map(({ name, usage }) =>
      usage.endsWith("[=AT]") ? at.map((to) => name + to) : fc.constant(usage.slice(1).replace("5s", "5ms")),
    );
  const paths = fc.constantFrom("/agent", "/agent", ANSWER, FOLLOW_UP);
  const cases = fc.tuple(paths, fc.constantFrom(...SCENARIOS), fc.array(fc.oneof(...faults), { maxLength: 3 }));
  let compared = 0;
  for (const [path, name, typed] of fc.sample(cases, { seed: SEED, numRuns: 120 })) {
    for (const mock of [source, target]) mock.reset();
    const prompt = `Look ${name} ${typed.map((fault) => `#${fault}`).join(" ")}`;
    const original = await seen(source, path, prompt);
    const { text, notes } = await download(source);
    target.use({ scenarios: { "saved.jsonl": text } });
    const replayed = await seen(target, path, "Look");
    const expected = JSON.parse(JSON.stringify(original).replaceAll(prompt, "Look"));
    if (notes.some((note) => note.includes("body of the HTTP"))) expected.framing = replayed.framing;
    else compared++;
    expect(replayed, prompt).toEqual(expected);
  }
  expect(compared).toBeGreaterThan(100);
});

test("#wait, #split and #burst are replayed, and #pause and an unfinished run are said to be left out", async () => {
  const source = await mockFor();
  await ask(source, "Hi #no-answer #wait=30ms #split #burst");
  const mock = await replayOf(await download(source));
  await ask(mock, "Hi");
  expect(mock.runs()[0].faults).toEqual(["wait=30ms", "split", "burst"]);
  const reply = ask(source, "Hi #pause");
  const paused = await source.paused({ timeout: 30_000 });
  expect((await download(source)).notes.join(" ")).toMatch(/#pause is left out.*still going/);
  await paused.resume();
  await reply;
});

test("each reply to one interrupt downloads alone, and with both at hand the reply picks its take", async () => {
  const source = await mockFor();
  const asked = await send(source, "Refund it #approval");
  const texts = [];
  for (const approved of [true, false])
    texts.push(textOf(await send(source, "Refund it #approval", { resume: resumeOf(asked, { approved }) })));
  const [yes, no] = await Promise.all(
    source
      .runs()
      .slice(1)
      .map((run) => download(source, run)),
  );
  expect(no.text).not.toContain("issue_refund");
  expect(no.notes).toEqual([expect.stringContaining("Other replies")]);

  const answer = async (mock, payload) =>
    textOf((await converse(clientFor(`${mock.url}/agent`, "Refund it"), payload))[1].events);
  for (const both of [await replayOf(yes, no), await replayOf(no, yes)]) {
    expect([await answer(both, { approved: true }), await answer(both, { approved: false })]).toEqual(texts);
    expect(both.runs().flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(await answer(both, { approved: false, comment: "Too much" })).toBe(texts[1]);
  }
  const one = await replayOf(yes);
  expect(await answer(one, { approved: false })).toBe(texts[0]);
  expect(one.runs()[1].warnings).toEqual([expect.stringContaining("No recording has this reply")]);
});

test("a continuation stays with its own question, whatever came between", async () => {
  const source = await mockFor();
  const first = await send(source, "First #approval");
  await send(source, "Second #approval");
  const resumed = await send(source, "Second #approval", { resume: resumeOf(first, { approved: true }) });
  const [, second, third] = await Promise.all(source.runs().map((run) => download(source, run)));
  expect([third.name, second.name]).toEqual(["first-run.jsonl", "second-run.jsonl"]);
  expect(second.notes).toEqual([expect.stringContaining("waits for a reply")]);
  const runs = await converse(clientFor(`${(await replayOf(third)).url}/agent`, "First"));
  expect(textOf(runs[1].events)).toBe(textOf(resumed));
});

test.each(["drop=2", "no-start", "http=429", "crlf"])(
  "%s on a continuation is replayed there, and only there",
  async (fault) => {
    const play = async (mock, prompt, headers?) => {
      const resume = resumeOf(await send(mock, prompt), { approved: true });
      await raw(`${mock.url}/agent`, { body: runInput(prompt, { resume }), headers });
      await expect.poll(() => mock.runs()[1].ending).toBeDefined();
      return mock
        .runs()
        .map(({ events, ending }) => [withoutIds(events.map(({ timestamp, ...event }) => event)), ending]);
    };
    const source = await mockFor();
    const original = await play(source, "Refund it #approval", { "x-mock-faults": fault });
    expect(await play(await replayOf(await download(source)), "Refund it")).toEqual(original);
  },
);

test("a snapshot's replay keeps the user's message and the answer", async () => {
  const source = await mockFor();
  const original = clientFor(`${source.url}/agent`, "Restore it #snapshot");
  await runClient(original);
  const replayed = clientFor(`${(await replayOf(await download(source))).url}/agent`, "restore IT");
  await runClient(replayed);
  const [, ...rest] = withoutIds(original.messages);
  expect(withoutIds(replayed.messages)).toEqual([{ id: 0, role: "user", content: "restore IT" }, ...rest]);
});

test.each([
  ["a bare trigger", {}, []],
  [
    "a click",
    { forwardedProps: { a2uiAction: { userAction: { name: "buy" } } } },
    [expect.stringContaining("a click")],
  ],
  ["a reply to a forgotten run", { resume: [{ interruptId: "gone" }] }, [expect.stringContaining("journal lacks")]],
])("the download of %s says how to play it, and takes no question from another", async (_, more, notes) => {
  const source = await mockFor();
  const events = await send(source, notes.length > 0 ? "Hello" : "#weather", more);
  const file = await download(source);
  expect(file.notes).toEqual(notes);
  const mock = await mockFor({ scenarios: { [file.name]: file.text } });
  expect(textOf(await ask(mock, /send (#[\w-]+)\.$/.exec(file.howTo)[1]))).toBe(textOf(events));
  await ask(mock, "Hello");
  expect(mock.runs().map(({ scenario }) => `${scenario}.jsonl`)).toEqual([file.name, "default.jsonl"]);
});

test("a run on CopilotKit's routes is saved without the credentials that its first event repeats", async () => {
  const mock = await mockFor();
  const body = runInput("Hi", { forwardedProps: { apiKey: "sesame-0123456789" } });
  await eventsOf(post(`${mock.url}/api/copilotkit/agent/default/run`, body));
  const { text, notes } = await download(mock);
  expect(text).toContain('"apiKey":"[hidden]"');
  expect(notes).toEqual(["Credentials are left out: each is [hidden]."]);
});

test("the download of a question says that its answers are left out", async () => {
  const mock = await mockFor();
  const events = await ask(mock, "#wizard");
  const asked = { id: events.find(({ messageId }) => messageId).messageId, role: "assistant", content: textOf(events) };
  const messages = [...runInput("#wizard").messages, asked, { id: "m2", role: "user", content: "Oslo" }];
  await send(mock, "", { messages });
  expect((await download(mock, mock.runs()[0])).notes).toEqual([expect.stringMatching(/answers .* are left out/)]);
});
