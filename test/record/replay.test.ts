import { expect, test } from "vitest";
import { backendOf, call, custom, FINISH, interrupted, jsonl, run, START, say } from "../check/streams.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { recorderFor } from "./setup.js";

const replaying = (events) => mockFor({ scenarios: { "tape.jsonl": jsonl(events) } });

test.each(["runId", "threadId"])("a %s that changes within a run still changes on replay", async (field) => {
  const [first, last] = await ask(await replaying([START, { ...FINISH, [field]: runInput("")[field] }]), "tape");
  expect(first).toMatchObject({ threadId: "t1", runId: "r1" });
  expect(["runId", "threadId"].filter((name) => first[name] !== last[name])).toEqual([field]);
});

test("every copy of an id is renamed: in JSON text, deltas, keys, paths and other ids", async () => {
  const id = "call_0123456789abcdef";
  const interrupts = [{ id: `run-a::${id}`, reason: "consent", toolCallId: id }];
  const mock = await replaying([
    START,
    ...say("m", "See call_01234", "56789abcdef."),
    custom("asking", JSON.stringify({ toolCallId: id, runId: "run-a", messageId: "m", size: "m" })),
    { type: "STATE_SNAPSHOT", snapshot: { [id]: 1 } },
    { type: "STATE_DELTA", delta: [{ op: "remove", path: `/${id}` }] },
    { ...FINISH, outcome: { type: "interrupt", interrupts } },
    ...run(say("n", "Booked.")),
  ]);
  const events = await ask(mock, "tape");
  const [asking, state, patch, { outcome }] = events.slice(-4);
  const [{ id: interruptId, toolCallId }] = outcome.interrupts;
  expect(toolCallId).not.toBe(id);
  expect([interruptId, textOf(events)]).toEqual([`r1::${toolCallId}`, `See ${toolCallId}.`]);
  expect(JSON.parse(asking.value)).toEqual({ toolCallId, runId: "r1", messageId: events[1].messageId, size: "m" });
  expect([state.snapshot, patch.delta[0].path]).toEqual([{ [toolCallId]: 1 }, `/${toolCallId}`]);
  const resumed = post(`${mock.url}/agent`, runInput("tape", { runId: "r2", resume: [{ interruptId }] }));
  expect(textOf(await eventsOf(resumed))).toBe("Booked.");
});

test("takes that begin differently go on for each other, and a take that is named keeps its own ending", async () => {
  let take = 0;
  const backend = await backendOf((_, { body }) => {
    const { content, toolCallId } = body.messages.at(-1);
    if (toolCallId) return run(say("end", `${content} in take ${take}`), custom("about", { toolCallId }));
    take++;
    return run(take === 1 ? [] : say("a", "Let me ask."), call(`c${take}`, "confirm", {}));
  });
  const recorder = await recorderFor(backend.url);
  for (const reply of [true, false, false]) await converse(clientFor(`${recorder.url}/agent`, "Delete it"), reply);
  const mock = await mockFor({ responses: recorder.out });
  const ending = async (prompt, reply) => {
    const [first, second] = await converse(clientFor(`${mock.url}/agent`, prompt), reply);
    expect(second.events.at(-2).value.toolCallId).toBe(first.events.at(-2).toolCallId);
    return textOf(second.events);
  };
  expect(await ending("Delete it", true)).toBe("true in take 1");
  expect(await ending("Delete it", false)).toBe("false in take 3");
  expect(await ending("#delete-it-2", false)).toBe("false in take 2");
});

test("replies to several interrupts pick their take in any order", async () => {
  const interrupts = ["a", "b"].map((id) => ({ id, reason: "consent" }));
  const backend = await backendOf((_, { body: { resume } }) =>
    resume
      ? run(say("m", `Only ${resume.find(({ payload }) => payload).interruptId}`))
      : [START, { ...FINISH, outcome: { type: "interrupt", interrupts } }],
  );
  const answer = async (mock, yes, order = (list) => list) => {
    const { outcome } = (await ask(mock, "Both")).at(-1);
    const resume = order(outcome.interrupts.map(({ id }, at) => ({ interruptId: id, payload: at === yes })));
    return textOf(await eventsOf(post(`${mock.url}/agent`, runInput("Both", { resume }))));
  };
  const recorder = await recorderFor(backend.url);
  for (const yes of [0, 1]) await answer(recorder, yes);
  const mock = await mockFor({ responses: recorder.out });
  const reversed = (list) => list.toReversed();
  expect([await answer(mock, 0, reversed), await answer(mock, 1, reversed)]).toEqual(["Only a", "Only b"]);
});

test("a click is not saved as another answer to the last question", async () => {
  const recorder = await recorderFor((await backendOf(() => [START, interrupted("i")])).url);
  await ask(recorder, "Shop");
  await eventsOf(
    post(`${recorder.url}/agent`, runInput("Shop", { forwardedProps: { a2uiAction: { userAction: {} } } })),
  );
  expect(Object.keys(recorder.files())).toEqual(["shop.jsonl"]);
  expect(recorder.logged.join()).toContain("was not saved: it is no question");
});

test("a recorded snapshot does not overwrite the result that the client gave", async () => {
  const messages = [
    { id: "u", role: "user", content: "tape" },
    { id: "t", role: "tool", toolCallId: "c", content: '"blue"' },
  ];
  const mock = await replaying([...run(call("c", "pick", {})), ...run({ type: "MESSAGES_SNAPSHOT", messages })]);
  const [, second] = await converse(clientFor(`${mock.url}/agent`, "tape"), "red");
  expect(second.events[1].messages.map(({ content }) => content)).toEqual(["tape", '"red"']);
});

test("ids in event steps are as written, until an earlier turn has used them", async () => {
  const steps = [...say("m", "Hello"), ...call("c", "find", {}, 1)].map((event) => ({ event }));
  const agent = clientFor(`${(await mockFor({ scenarios: { raw: { steps } } })).url}/agent`, "raw");
  await runClient(agent);
  agent.addMessage({ id: "again", role: "user", content: "raw" });
  expect((await runClient(agent)).error).toBeUndefined();
  expect(agent.messages.map(({ id }) => id)).toEqual(["question", "m", "c", "of-c", "again", "m-2", "c-2", "of-c-2"]);
});

test("a wrong fault in a recording's first line is refused by name", async () => {
  const header = { aguiMockRecording: 1, route: "agent", prompt: "Hi", requests: [{ faults: ["dorp"] }] };
  await expect(replaying([header, ...run()])).rejects.toThrow(/tape\.jsonl.*There is no fault "dorp"/s);
});
