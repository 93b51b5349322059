import { expect, test } from "vitest";
import { ANSWER, ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";

const on = (when) => ({ when, steps: [{ text: "Hi" }] });

async function chosen(prompt, scenarios = {}, init = {}) {
  const mock = await mockFor({ scenarios });
  await ask(mock, prompt, init);
  return mock.runs()[0].scenario;
}

test.each([
  ["Error!", "error"],
  ["显示error状态", "error"],
  ["(ERROR)", "error"],
  ["terror", "default"],
  ["errors", "default"],
  ["on_error", "default"],
  ["éerror", "default"],
  ["今天天气怎么样", "sky"],
  ["I want my MONEY\n back", "sky"],
  ["cafe\u0301", "sky"],
  ["is c++ hard", "sky"],
  ["Order 66", "sky"],
  ["order now", "default"],
  ["my gift card", "gift-card"],
  ["#WEATHER error", "weather"],
  ["#plan then #weather", "plan"],
  ["#nonsense", "default"],
])("%j picks %s", async (prompt, name) => {
  const sky = on({ keywords: ["天气", "money back", "café", "c++"], pattern: "order \\d+" });
  expect(await chosen(prompt, { sky, "gift-card": "Hi" })).toBe(name);
});

test("priority comes first, then the user's own, then the longest match, then the name", async () => {
  const [short, long] = [{ keywords: ["red"] }, { keywords: ["red car"] }];
  expect(await chosen("red car", { a: on(long), b: on({ ...short, priority: 1 }) })).toBe("b");
  expect(await chosen("red weather", { z: on(short) })).toBe("z");
  expect(await chosen("red car", { a: on(short), b: on(long) })).toBe("b");
  expect(await chosen("red car", { b: on(short), a: on(short) })).toBe("a");
  expect(await chosen("red error", { a: on({ ...short, priority: 99 }) })).toBe("error");
});

test("a name comes from /__mock/next, then the header, then the query, then the prompt", async () => {
  const mock = await mockFor();
  const headers = { "x-mock-scenario": "Markdown" };
  await post(`${mock.url}/__mock/next`, { scenario: "plan" }, { method: "PUT" });
  for (const init of [{ headers }, { headers }, {}]) {
    await eventsOf(post(`${mock.url}/agent?scenario=unicode`, runInput("#weather"), init));
  }
  expect(mock.runs().map(({ scenario, why }) => `${scenario} ${why}`)).toEqual([
    "plan /__mock/next",
    "markdown X-Mock-Scenario",
    "unicode ?scenario",
  ]);
});

test("a name in another script works in a header", async () => {
  expect(await chosen("Hi", { 天气: "Hi" }, { headers: { "x-mock-scenario": encodeURIComponent("天气") } })).toBe(
    "天气",
  );
});

test("routes limit keywords, and not names", async () => {
  const mock = await mockFor({ scenarios: { mine: on({ routes: ["agent"] }) } });
  for (const q of ["mine", "#mine"]) await eventsOf(post(mock.url + ANSWER, { q }));
  expect(mock.runs().map(({ scenario }) => scenario)).toEqual(["default", "mine"]);
});

test("turn limits a scenario to the nth user message", async () => {
  const mock = await mockFor({ scenarios: { again: on({ keywords: ["hello"], turn: 2 }) } });
  for (const length of [1, 2, 3]) {
    const messages = Array.from({ length }, (_, id) => ({ id: `${id}`, role: "user", content: "hello" }));
    await eventsOf(post(`${mock.url}/agent`, runInput("", { messages })));
  }
  expect(mock.runs().map(({ scenario }) => scenario)).toEqual(["default", "again", "default"]);
});

test("a scenario that replaces a bundled one keeps its when", async () => {
  const mock = await mockFor({ scenarios: { default: "Mine.", error: "No failure.", other: "Other." } });
  expect(textOf(await ask(mock, "other error"))).toBe("No failure.");
  expect(textOf(await ask(mock, "other default"))).toBe("Other.");
  expect(textOf(await ask(mock, "Hello"))).toBe("Mine.");
});

test("a trigger is not a keyword", async () => {
  expect(await chosen("Hi #instant", { quick: on({ keywords: ["instant"] }) })).toBe("default");
});
