import { HttpAgent } from "@ag-ui/client";
import { afterAll, expect, test } from "vitest";
import { startMock } from "../../src/index.js";
import { converse } from "../support/client.js";

const mock = await startMock({ speed: "instant", logLevel: "silent", responses: [] });
afterAll(() => mock.close());
const scenarios = await (await fetch(`${mock.url}/__mock/scenarios`)).json();
const AGENT = `${mock.url}/agent`;

test("one thread can go through every scenario in turn, and no id comes twice", async () => {
  const agent = new HttpAgent({ url: AGENT });
  for (const { name, example } of scenarios) {
    agent.addMessage({ id: `ask-${name}`, role: "user", content: example });
    for (const { error, warnings } of await converse(agent)) expect([error, warnings], name).toEqual([undefined, []]);
    expect(mock.runs().at(-1).scenario).toBe(name);
  }
  const ids = agent.messages.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
}, 240_000);
