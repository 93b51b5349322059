import fc from "fast-check";
import { expect, test } from "vitest";
import { clientFor, converse } from "../support/client.js";
import { mockFor, textOf } from "../support/mock.js";
import { SEED } from "../support/seed.js";

const leaf = fc.constantFrom(
  { text: "Hi {{match.thing}}" },
  { ask: "And then?" },
  { ask: "Which {{match.thing}}?" },
  { tool: "pay", approval: "Pay?", result: 1 },
  { tool: "{{match.thing}}", args: "auto" },
  { interrupt: [{ reason: "a" }, { reason: "b" }] },
  { a2ui: [{ id: "root", component: "Text", text: "{{match.thing}}" }] },
);
const { steps } = fc.letrec((tie) => ({
  steps: fc.array(fc.oneof({ maxDepth: 2 }, leaf, tie("holder")), { maxLength: 3 }),
  holder: fc.oneof(
    fc.record({ subagent: fc.constant("{{match.thing}}"), steps: tie("steps") }),
    fc.record({ if: fc.constant({ approved: true }), then: tie("steps"), else: tie("steps") }),
  ),
}));

test("any scenario of waiting steps gives legal streams, and is played to its last step", async () => {
  const mock = await mockFor();
  await fc.assert(
    fc.asyncProperty(steps, fc.boolean(), async (inner, approved) => {
      const all = [{ step: "{{match.thing}}", steps: inner }, { text: "End of {{match.thing}}." }];
      mock.use({ scenarios: { it: { when: { keywords: ["buy {thing}"] }, steps: all } } });
      const agent = clientFor(`${mock.url}/agent`, "Buy Tea");
      for (let turn = 0; ; turn++) {
        const runs = await converse(agent, { approved });
        expect(runs.flatMap(({ error, warnings }) => error ?? warnings)).toEqual([]);
        const text = textOf(runs.at(-1).events);
        if (!text.endsWith("?")) return void expect(text).toMatch(/End of Tea\.$/);
        agent.addMessage({ id: `answer-${turn}`, role: "user", content: "error" });
      }
    }),
    { seed: SEED, numRuns: 40 },
  );
});
