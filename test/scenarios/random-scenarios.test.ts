import fc from "fast-check";
import { expect, test } from "vitest";
import { defineScenario, startMock } from "../../src/index.js";
import { clientFor, converse } from "../support/client.js";
import { SEED } from "../support/seed.js";

const name = fc.constantFrom("a", "b", "c");
const text = fc.string({ unit: "grapheme", maxLength: 12 });
const call = fc.record({ tool: name, args: fc.dictionary(name, text), result: text }, { requiredKeys: ["tool"] });
const patch = fc.constant([{ op: "add", path: "/n", value: 1 }]);
const event = fc.constantFrom(
  { type: "STEP_STARTED", stepName: "a" },
  { type: "STEP_FINISHED", stepName: "a" },
  { type: "TEXT_MESSAGE_CHUNK", messageId: "{{runId}}", role: "assistant", delta: "x" },
  { type: "TEXT_MESSAGE_END", messageId: "{{runId}}" },
  { type: "RAW", event: {} },
);
const { steps } = fc.letrec((tie) => ({
  steps: fc.array(tie("step"), { maxLength: 4 }),
  step: fc.oneof(
    { maxDepth: 3 },
    fc.record({ text: fc.oneof(text, fc.array(text, { maxLength: 3 })) }),
    fc.record({ reasoning: text }),
    call,
    fc.record({ tools: fc.array(call, { minLength: 1, maxLength: 3 }) }),
    fc.record({ interrupt: fc.record({ reason: name }) }),
    fc.record({ state: fc.dictionary(name, text) }),
    fc.record({ patch }),
    fc.record({ activity: name, content: fc.constant({}) }),
    fc.record({ activity: name, patch }),
    fc.record({ messages: fc.array(fc.record({ role: fc.constant("assistant"), content: text }), { maxLength: 2 }) }),
    fc.record({ custom: name, value: text }),
    fc.record({ ui: fc.constantFrom("showSimpleHtml", "generate_tests", "get_status") }),
    fc.record({ error: fc.record({ message: text }) }),
    fc.record({ event }),
    fc.record({ step: name, steps: tie("steps") }),
    fc.record({ subagent: name, steps: tie("steps") }),
    fc.record({ if: fc.record({ "reply.approved": fc.boolean() }), then: tie("steps"), else: tie("steps") }),
  ),
}));

function isValid(scenario) {
  try {
    return !!defineScenario(scenario);
  } catch {
    return false;
  }
}

test("any scenario that loads gives streams that the client accepts, through all its turns", async () => {
  const all = fc.sample(fc.record({ steps }), { seed: SEED, numRuns: 500 }).filter(isValid);
  expect(all.length).toBeGreaterThan(250);
  const scenarios = Object.fromEntries(all.map((scenario, index) => [`s${index}`, scenario]));
  const mock = await startMock({ scenarios, speed: "instant", logLevel: "silent", responses: [] });
  try {
    for (const [index, scenario] of all.entries()) {
      const runs = await converse(clientFor(`${mock.url}/agent`, `#s${index}`), { approved: index % 2 === 0 });
      for (const { error, warnings, events } of runs) {
        expect([error, warnings], JSON.stringify(scenario)).toEqual([undefined, []]);
        expect(events.at(-1).type).toMatch(/^RUN_(FINISHED|ERROR)$/);
      }
    }
    // This client declares no tools, so that one warning is right.
    const warnings = mock.runs().flatMap((run) => run.warnings);
    expect(warnings.filter((warning) => !warning.includes("does not declare the tool"))).toEqual([]);
  } finally {
    await mock.close();
  }
});
