import { expect, test } from "vitest";
import { clientFor, converse, runClient } from "../support/client.js";
import { ask, eventsOf, mockFor, post, runInput, textOf, typesOf } from "../support/mock.js";

const texts = (runs) => runs.map(({ events }) => textOf(events));

const TRIP = {
  steps: [
    { text: "One." },
    { tool: "pick" },
    { text: "Two {{reply.city}}." },
    {
      if: { "reply.city": "Porto" },
      then: [{ step: "booking", steps: [{ interrupt: { reason: "confirmation" } }, { text: "Three {{status}}." }] }],
    },
    { tools: [{ tool: "pick" }, { tool: "look_up", result: 1 }, { tool: "pay" }] },
    { text: "Four." },
  ],
};

test("a scenario goes on through tools and interrupts in a row, on a new mock each time", async () => {
  const fetchAnew = async (_, init) => fetch(`${(await mockFor({ scenarios: { trip: TRIP } })).url}/agent`, init);
  const runs = await converse(clientFor("/agent", "trip", { fetch: fetchAnew }), { city: "Porto" });
  expect(texts(runs)).toEqual(["One.", "Two Porto.", "Three resolved.", "Four."]);
  expect(runs.flatMap(({ error, warnings }) => [error ?? [], warnings].flat())).toEqual([]);
});

test.each([
  ["#confirm", true, "I archived 14"],
  ["#confirm", false, "You declined"],
  ["#approval", true, "RF-2207"],
  ["#approval", false, "You rejected"],
])("%s answered with %s takes its own branch, and asks only once", async (prompt, approved, text) => {
  const runs = await converse(clientFor(`${(await mockFor()).url}/agent`, prompt), { approved });
  expect(texts(runs)).toEqual([expect.any(String), expect.stringContaining(text)]);
});

test("a cancelled interrupt has a branch too", async () => {
  const agent = clientFor(`${(await mockFor()).url}/agent`, "#approval");
  const [{ id }] = (await runClient(agent)).events.at(-1).outcome.interrupts;
  const { events } = await runClient(agent, { resume: [{ interruptId: id, status: "cancelled" }] });
  expect(textOf(events)).toContain("cancelled without a decision");
});

test("after an old tool result, a new question is answered from its start", async () => {
  const agent = clientFor(`${(await mockFor()).url}/agent`, "#confirm");
  const first = await converse(agent);
  agent.addMessage({ id: "again", role: "user", content: "#confirm" });
  expect(texts(await converse(agent))).toEqual(texts(first));
});

test("of calls made at once, the reply is the frontend's result, wherever it stands", async () => {
  const steps = [{ tools: [{ tool: "front" }, { tool: "back", result: "ours" }] }, { text: "{{reply}}" }];
  const mock = await mockFor({ scenarios: { both: { steps } } });
  const [, front, back] = await ask(mock, "both");
  const result = ({ toolCallId }, content) => ({ id: content, role: "tool", toolCallId, content });
  const messages = [...runInput("both").messages, result(front, "theirs"), result(back, "ours")];
  expect(textOf(await eventsOf(post(`${mock.url}/agent`, runInput("", { messages }))))).toBe("theirs");
});

test("a result that is not JSON is the reply as text", async () => {
  const mock = await mockFor({ scenarios: { name: { steps: [{ tool: "ask" }, { text: "Hello {{reply}}" }] } } });
  const { toolCallId } = (await ask(mock, "name"))[1];
  const messages = [...runInput("name").messages, { id: "2", role: "tool", toolCallId, content: "world" }];
  expect(textOf(await eventsOf(post(`${mock.url}/agent`, runInput("", { messages }))))).toBe("Hello world");
});

test.each([
  { messages: [...runInput("#confirm").messages, { id: "2", role: "tool", toolCallId: "foreign", content: "ok" }] },
  { resume: [{ interruptId: "foreign", status: "resolved" }] },
])("an id that cannot be placed gets an acknowledgement and a warning, never a restart", async (more) => {
  const mock = await mockFor();
  const events = await eventsOf(post(`${mock.url}/agent`, runInput("#confirm", more)));
  expect(typesOf(events)).not.toContain("TOOL_CALL_START");
  const [{ scenario, warnings }] = mock.runs();
  expect([scenario, warnings.at(-1)]).toEqual([
    "acknowledge",
    expect.stringContaining('No scenario waits for "foreign"'),
  ]);
});

test("a fault in the prompt is for the turn's first run, and one in a header for every run", async () => {
  const mock = await mockFor();
  await converse(clientFor(`${mock.url}/agent`, "#approval #tiny", { headers: { "X-Mock-Faults": "named" } }));
  expect(mock.runs().map(({ faults }) => faults)).toEqual([["named", "tiny"], ["named"]]);
});
