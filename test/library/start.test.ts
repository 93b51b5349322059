import { expect, test } from "vitest";
import { defineScenario, startMock } from "../../src/index.js";
import { ask, mockFor, post, runInput, textOf } from "../support/mock.js";

test("twenty mocks in parallel do not see each other", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `mock ${index}`);
  const mocks = await Promise.all(names.map((name) => mockFor({ scenarios: { default: name } })));
  await post(`${mocks[0].url}/__mock/next`, { faults: "tiny" }, { method: "PUT" });
  const answers = await Promise.all(mocks.toReversed().map((mock) => ask(mock, "Hi")));
  expect(answers.map(textOf)).toEqual(names.toReversed());
  expect(mocks.map((mock) => mock.runs().map(({ faults }) => faults.length))).toEqual(
    names.map((_, at) => [at ? 0 : 1]),
  );
});

test("a paused run can be stepped to its end", async () => {
  const mock = await mockFor({ faults: "pause=1", scenarios: { default: "One two" } });
  const answer = ask(mock, "Hi");
  const run = await mock.paused();
  for (let sent = 1; sent < 6; sent++) {
    expect(mock.runs()[0].events).toHaveLength(sent);
    await run.step();
  }
  expect(textOf(await answer)).toBe("One two");
});

test("paused fails after its timeout, and lists the runs that did arrive", async () => {
  const mock = await mockFor();
  await expect(mock.paused({ timeout: 10 })).rejects.toThrow("No run arrived");
  await (await post(`${mock.url}/agent`, runInput("The weather #tiny"))).text();
  await expect(mock.paused({ timeout: 10 })).rejects.toThrow('agent "The weather": scenario weather, faults [tiny]');
});

test.each([
  [{ speed: 0 }, 'options.speed must be a number above 0, or "instant", but is 0'],
  [{ sead: 1 }, 'Did you mean "seed"'],
  [{ port: 70_000 }, "options.port"],
  [{ faults: "drip" }, 'options.faults: There is no fault "drip"'],
  [{ responses: "no such folder" }, '"no such folder"'],
  [{ scenarios: { a: { steps: [{ text: 5 }] } } }, 'scenarios["a"].steps[0].text must be'],
  [{ scenarios: { "billing/refund": { steps: 5 } } }, 'scenarios["billing/refund"].steps must be'],
  [{ scenarios: { a: "---\ndelay: soon\n---\nHi" } }, "a.md:2:1"],
])("the options %j are refused", async (options, message) => {
  await expect(startMock(options)).rejects.toThrow(message);
});

test("defineScenario throws where a wrong scenario is written", () => {
  expect(() => defineScenario({ steps: [{ step: "a", steps: [{ txt: "Hi" }] }] })).toThrow(
    'scenario.steps[0].steps[0]: unknown step "txt"',
  );
  expect(() => defineScenario({ steps: [{ state: 1n }] })).toThrow(
    "scenario.steps[0].state must hold only JSON values",
  );
});
