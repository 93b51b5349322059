import { HttpAgent } from "@ag-ui/client";
import { EventType } from "@ag-ui/core";
import { HttpAgent as OldAgent } from "ag-ui-client-0";
import { afterAll, describe, expect, test } from "vitest";
import { startMock } from "../../src/index.js";
import { clientFor, converse, runClient } from "../support/client.js";
import { ANSWER, ask, eventsOf, post, textOf, typesOf } from "../support/mock.js";

const mock = await startMock({ speed: "instant", logLevel: "silent", responses: [] });
afterAll(() => mock.close());
const scenarios = await (await fetch(`${mock.url}/__mock/scenarios`)).json();
const AGENT = `${mock.url}/agent`;
/** They send subagent events, which 0.0.x clients do not have. */
const ONLY_1_0 = ["subagents", "sampler"];

describe.each([
  ["1.0.5", HttpAgent, scenarios],
  ["0.0.58", OldAgent, scenarios.filter(({ name }) => !ONLY_1_0.includes(name))],
])("client %s", (_, Agent, readable) => {
  test.each(readable)("accepts $name through all its turns", async ({ name, example }) => {
    const agent = clientFor(AGENT, example, { Agent });
    const runs = await converse(agent);
    for (const { error, warnings, events } of runs) {
      expect([error, warnings]).toEqual([undefined, []]);
      expect(events.at(-1).type).toBe(name.startsWith("error") ? "RUN_ERROR" : "RUN_FINISHED");
    }
    const journal = await (await fetch(`${mock.url}/__mock/runs?threadId=${agent.threadId}`)).json();
    expect(journal.map(({ scenario }) => scenario)).toEqual(runs.map(() => name));
    expect(runs).toHaveLength(["confirm", "approval", "tool-approval", "copilotkitSuggest"].includes(name) ? 2 : 1);
  });
});

test.each(ONLY_1_0)("client 0.0.58 cannot read %s", async (name) => {
  const { error, events } = await runClient(clientFor(AGENT, `#${name}`, { Agent: OldAgent }));
  expect(error).toBeInstanceOf(Error);
  expect(typesOf(events)).not.toContain("RUN_FINISHED");
});

test("together they send all 31 event types", async () => {
  const runs = await Promise.all(scenarios.map(({ example }) => ask(mock, example)));
  expect(new Set(typesOf(runs.flat()))).toEqual(new Set(Object.values(EventType)));
  expect(Object.values(EventType)).toHaveLength(31);
});

test("there is a scenario for each error code of the answer routes' client", async () => {
  const errors = scenarios.filter(({ name }) => name.startsWith("error-"));
  const runs = await Promise.all(errors.map(({ name }) => eventsOf(post(mock.url + ANSWER, { q: `#${name}` }))));
  expect(runs.map((events) => events.at(-1).code.replace("KNOWLEDGE:", "")).sort()).toEqual([
    "NOT_FOUND",
    "SSE_FOLLOW_UP_NOT_SUPPORTED",
    "SSE_INTERNAL_ERROR",
    "SSE_MAX_DURATION_EXCEEDED",
    "SSE_MODELS_NOT_AVAILABLE",
    "SSE_TURN_LIMIT_REACHED",
  ]);
});

test("long has at least 5,000 words", async () => {
  expect(textOf(await ask(mock, "#long")).split(/\s+/).length).toBeGreaterThanOrEqual(5000);
});

test("shared-state and plan leave the client with what their text says", async () => {
  const [state, plan] = [clientFor(AGENT, "#shared-state"), clientFor(AGENT, "#plan")];
  await runClient(state);
  await runClient(plan);
  expect(state.state.items.map(({ name, quantity }) => `${name} ${quantity}`)).toEqual([
    "Tomatoes 6",
    "Basil 1",
    "Pasta 1",
  ]);
  const cards = plan.messages.filter(({ role }) => role === "activity");
  expect(cards.map(({ content }) => content.tasks.map(({ status }) => status))).toEqual([Array(4).fill("done")]);
});
