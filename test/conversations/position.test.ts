import { describe, expect, test } from "vitest";
import { clientFor, runClient } from "../support/client.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { threadWith } from "./thread.js";

const archive = (result) => ({
  steps: [
    { tool: "archive", args: { id: 4 }, approval: "Archive it?", result },
    { ask: "Anything to add?", as: "note" },
    { if: { approved: true }, then: [{ text: "Archived." }], else: [{ text: "Left alone." }] },
  ],
});

describe.each([false, true])("with a client that renames messages: %s", (renames) => {
  test.each([
    ["declined", "Left alone."],
    ["false", "Left alone."],
    ["nope", "Left alone."],
    ["", "Left alone."],
    ['{"accepted": false}', "Left alone."],
    ['{"choice": "keep"}', "Left alone."],
    ['{"approved": true}', "Archived."],
    ["true", "Archived."],
    ["Yes", "Archived."],
  ])("an approval that is answered by the tool message %j gives %j a turn later", async (content, expected) => {
    const thread = threadWith({ scenarios: { archive: archive({ archived: true }) } }, { renames });
    await thread.say("archive");
    thread.agent.pendingInterrupts = [];
    await thread.result(content);
    expect((await thread.say("No")).text).toBe(expected);
  });

  test.each([
    [true, "Archived."],
    [{ approved: true }, "Archived."],
    [{ approved: false }, "Left alone."],
    [{}, "Left alone."],
  ])("an approval that is resumed with %j gives %j a turn later", async (payload, expected) => {
    const thread = threadWith({ scenarios: { archive: archive("Moved to the archive") } }, { renames });
    await thread.resume(await thread.say("archive"), payload);
    expect((await thread.say("No")).text).toBe(expected);
  });

  test("a text with the words of a question is no question", async () => {
    const asking = [{ ask: "All good?", as: "mood" }, { text: "Noted: {{answers.mood}}." }];
    const poll = { steps: [{ if: { prompt: { $contains: "vote" } }, then: asking, else: [{ text: "All good?" }] }] };
    const thread = threadWith({ scenarios: { poll } }, { renames });
    await thread.say("#poll");
    expect((await thread.say("weather")).entry.scenario).toBe("weather");
    await thread.say("#poll vote");
    expect((await thread.say("weather")).text).toBe("Noted: weather.");
  });
});

test.each([
  ["a typed fault", "Bergen #cut", undefined],
  ["a fault that the history does not show", "Bergen", "fail"],
])("after %s has cut a question off, the same answer gets that question again", async (_, typed, faults) => {
  const mock = await mockFor();
  const agent = clientFor(`${mock.url}/agent`, "#wizard");
  await runClient(agent);
  const say = async (content) => {
    agent.addMessage({ id: `m${agent.messages.length}`, role: "user", content });
    return textOf((await runClient(agent)).events);
  };
  mock.next({ faults });
  await say(typed);
  expect(await say("Bergen")).toBe("When do you want to be in Bergen?");
  await say("In May");
  expect(await say("two")).toContain("**Bergen**, In May, for two");
});

test.each(["#confirm", "#tool=pick", "#tool-approval"])("%s says so when the UI's tool has failed", async (prompt) => {
  const thread = threadWith({}, { tools: [{ name: "pick", description: "", parameters: {} }] });
  await thread.say(prompt);
  thread.agent.pendingInterrupts = [];
  const toolCallId = thread.lastCall().id;
  thread.agent.addMessage({ id: "failed", role: "tool", toolCallId, content: "", error: "No dialog could open" });
  expect((await thread.run()).text).toMatch(/failed.*No dialog could open/);
});

test("a resume for one of two interrupts ends with both again, and one for both goes on", async () => {
  const steps = [{ interrupt: [{ reason: "a" }, { reason: "b" }] }, { text: "{{reply}}" }];
  const { url } = await mockFor({ scenarios: { pair: { steps } } });
  const resume = (interrupts) =>
    eventsOf(
      post(
        `${url}/agent`,
        runInput("pair", {
          resume: interrupts.map(({ id, reason }) => ({ interruptId: id, status: "resolved", payload: reason })),
        }),
      ),
    );
  const { outcome } = (await ask({ url }, "pair")).at(-1);
  expect((await resume(outcome.interrupts.slice(1))).at(-1).outcome).toEqual(outcome);
  expect(textOf(await resume(outcome.interrupts))).toBe('["a","b"]');
});

test("subagents that wait for a reply keep their ids", async () => {
  const inner = { subagent: "payer", steps: [{ interrupt: { reason: "pay" } }, { text: "Paid." }] };
  const thread = threadWith({ scenarios: { order: { steps: [{ subagent: "buyer", steps: [inner] }] } } });
  const first = await thread.say("order");
  const idsIn = ({ events }) =>
    events.flatMap(({ type, subagentRunId }) => (type === "SUBAGENT_STARTED" ? subagentRunId : []));
  expect(new Set(idsIn(first)).size).toBe(2);
  expect(idsIn(await thread.resume(first, true))).toEqual(idsIn(first));
});

test("the next run's scenario outlasts the failures of its flaky", async () => {
  const mock = await mockFor();
  mock.next({ scenario: "weather", faults: "flaky=2" });
  for (let count = 0; count < 4; count++) await (await post(`${mock.url}/agent`, runInput("Hi"))).text();
  expect(mock.runs().map(({ scenario, ending }) => `${scenario} ${ending}`)).toEqual([
    "weather HTTP 503",
    "weather HTTP 503",
    "weather success",
    "default success",
  ]);
});
