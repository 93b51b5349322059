import { expect, test } from "vitest";
import {
  ANSWER,
  ask,
  eventsOf,
  FOLLOW_UP,
  mockFor,
  parseEvents,
  post,
  runInput,
  textOf,
  typesOf,
} from "../support/mock.js";
import { raw } from "../support/raw.js";

async function received(prompt) {
  const { text, complete } = await raw(`${(await mockFor()).url}/agent`, { body: runInput(prompt) });
  return { events: parseEvents(text), complete };
}

test("faults come from the prompt, the header, the query, the scenario and the option, and combine", async () => {
  const mock = await mockFor({ faults: "named", scenarios: { mine: { faults: "tiny", steps: [{ text: "Hi" }] } } });
  const headers = { "x-mock-faults": "comments, multiline" };
  await eventsOf(post(`${mock.url}/agent?faults=chunks+instant`, runInput("mine #empty-delta"), { headers }));
  expect(mock.runs()[0].faults.sort().join(" ")).toBe("chunks comments empty-delta instant multiline named tiny");
});

test("a fault of the server gives way to one that contradicts it in a request", async () => {
  expect((await ask(await mockFor({ faults: "drop" }), "#fail")).at(-1).type).toBe("RUN_ERROR");
});

test.each([ANSWER, FOLLOW_UP])("triggers work on %s", async (path) => {
  const events = await eventsOf(post((await mockFor()).url + path, { q: "#markdown #fail", conversationId: "c" }));
  expect(typesOf(events).slice(-2)).toEqual(["TEXT_MESSAGE_CHUNK", "RUN_ERROR"]);
});

test("AT is a count of events, or the first event of a type", async () => {
  expect((await received("#drop=12")).events).toHaveLength(12);
  expect((await received("#cut=0")).events).toEqual([]);
  const { events, complete } = await received("weather #slow #drop=TOOL_CALL_ARGS");
  expect([typesOf(events), complete]).toEqual([["RUN_STARTED", "TOOL_CALL_START", "TOOL_CALL_ARGS"], false]);
});

test("#drop=9999 on a short run breaks before its last event", async () => {
  const [whole, dropped] = [await received("Hi"), await received("Hi #drop=9999")];
  expect([typesOf(dropped.events), dropped.complete]).toEqual([typesOf(whole.events).slice(0, -1), false]);
});

test.each([
  ["#cut=TOOL_CALL_ARGS", "TOOL_CALL_ARGS"],
  ["#cut=state_delta", "STATE_DELTA"],
  ["#no-args", "TOOL_CALL_END"],
  ["#null-fields", "TOOL_CALL_START"],
  ["#open-step", "STEP_STARTED"],
  ["#bad-patch", "STATE_DELTA"],
  ["error #mixed-chunks", "TEXT_MESSAGE_CHUNK"],
])("%s adds the %s that the run lacks", async (prompt, type) => {
  expect(typesOf((await received(prompt)).events)).toContain(type);
});

test.each(["#cancel", "#empty"])("#open-step leaves a step open even with %s", async (ending) => {
  const types = typesOf((await received(`#open-step ${ending}`)).events);
  expect(types.filter((type) => /^(STEP|RUN)_/.test(type))).toEqual(["RUN_STARTED", "STEP_STARTED", "RUN_FINISHED"]);
});

test("error #after-end sends an event after RUN_ERROR", async () => {
  expect(typesOf((await received("error #after-end")).events).join(" ")).toMatch(/RUN_ERROR TEXT_MESSAGE_START/);
});

test("#long #tiny #instant sends tens of thousands of deltas", async () => {
  expect((await received("#long #tiny #instant")).events.length).toBeGreaterThan(25_000);
});

test("#parallel-tools has text around calls whose arguments interleave", async () => {
  const { events } = await received("#parallel-tools");
  const ids = events.filter(({ type }) => type === "TOOL_CALL_ARGS").map(({ toolCallId }) => toolCallId);
  expect(new Set(ids.slice(0, 3)).size).toBe(3);
  expect(typesOf(events).join(" ")).toMatch(/TEXT_MESSAGE_END.*TOOL_CALL_START.*TEXT_MESSAGE_START/);
});

test("#flaky counts for each route and prompt, and starts over", async () => {
  const { url } = await mockFor();
  const statuses = [];
  for (const prompt of ["a", "a", "b", "a", "a"]) {
    statuses.push((await raw(`${url}/agent`, { body: runInput(`${prompt} #flaky=2`) })).status);
  }
  expect(statuses).toEqual([503, 503, 503, 200, 503]);
});

test.each([
  ["http=abc", "http=500"],
  ["http=200", "http=500"],
  ["drop=-1", "drop=12"],
  ["wait=10years", "wait=5s"],
  ["slow=2", "slow"],
  ["drop cut", "drop"],
  ["empty mixed-chunks", "empty"],
])("%s is explained with an example: in the chat when typed, as a 400 from a header", async (faults, example) => {
  const mock = await mockFor();
  const events = await ask(mock, `Hi ${faults.replace(/^| /g, "$&#")}`);
  expect([textOf(events), events.at(-1).type]).toEqual([
    expect.stringContaining(`example: #${example}`),
    "RUN_FINISHED",
  ]);
  const response = await post(`${mock.url}/agent`, runInput("Hi"), { headers: { "x-mock-faults": faults } });
  expect([response.status, (await response.json()).error.message]).toEqual([
    400,
    expect.stringMatching(new RegExp(`^X-Mock-Faults: .*example: ${example}`)),
  ]);
});

test.each([
  ["see issue #404", "see issue #404", []],
  ["I write C# and F#", "I write C# and F#", []],
  ["the colour #fff", "the colour #fff", []],
  ["https://example.com/a#tiny", "https://example.com/a#tiny", []],
  ["Hi #TINY", "Hi", ["tiny"]],
  ["Hi #tiny.", "Hi.", ["tiny"]],
  ["#tiny, #cut=3. Hi", ",. Hi", ["tiny", "cut=3"]],
  ["Hi “#tiny”", "Hi “”", ["tiny"]],
  ["#cut=3#tiny…", "…", ["cut=3", "tiny"]],
  ["你好#tiny", "你好", ["tiny"]],
])("%j is the prompt %j with the faults %j", async (typed, prompt, faults) => {
  const mock = await mockFor();
  await ask(mock, typed);
  expect(mock.runs()).toMatchObject([{ prompt, faults, scenario: "default" }]);
});
