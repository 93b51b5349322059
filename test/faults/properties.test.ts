import fc from "fast-check";
import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { clientFor, runClient } from "../support/client.js";
import { ANSWER, FOLLOW_UP, mockFor, runInput } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { SEED } from "../support/seed.js";
import { lastingTimers } from "../support/timers.js";

const SCENARIOS = ["default", "error", "no-answer", "weather", "confirm", "approval", "parallel-tools", "chunked"]
  .concat(["shared-state", "plan", "subagents", "snapshot", "reasoning", "sampler", "citations", "generate_tests"])
  .map((name) => `#${name}`);
const TYPES = [
  "TOOL_CALL_ARGS",
  "STEP_STARTED",
  "SUBAGENT_STARTED",
  "REASONING_MESSAGE_CONTENT",
  "RUN_FINISHED",
  "RAW",
];
const at = fc.oneof(
  fc.constant(""),
  fc.oneof(fc.nat(40), fc.constantFrom(...TYPES)).map((value) => `=${value}`),
);

function triggers(faults) {
  const one = ({ name, usage }) =>
    usage.endsWith("[=AT]") ? at.map((value) => `#${name}${value}`) : fc.constant(usage.replace("=5s", "=5ms"));
  return fc.array(fc.oneof(...faults.map(one)), { maxLength: 4 });
}
const cases = (faults) =>
  fc.tuple(fc.constantFrom("/agent", ANSWER, FOLLOW_UP), fc.constantFrom(...SCENARIOS), triggers(faults));
const bodyOf = (q) => ({ q, conversationId: "c", ...runInput(q) });

test("no set of faults crashes the mock or leaves a timer behind", async () => {
  const mock = await mockFor({ speed: 2000 });
  const all = fc.sample(cases(listFaults()), { seed: SEED, numRuns: 400 });
  let over = false;
  const replies = Promise.all(
    all.map(([path, scenario, faults]) => raw(mock.url + path, { body: bodyOf([scenario, ...faults].join(" ")) })),
  ).finally(() => {
    over = true;
  });
  while (!over) await (await mock.paused({ timeout: 100 }).catch(() => undefined))?.resume();

  expect(await replies).toHaveLength(400);
  expect(mock.runs().filter(({ ending = "still going" }) => /still going|mock failed/.test(ending))).toEqual([]);
  expect(await lastingTimers()).toBe(0);
});

test("legal faults keep the stream legal", async () => {
  const { url } = await mockFor({ speed: 2000 });
  const legal = listFaults().filter(
    ({ name, group }) =>
      (group === "awkward" && name !== "split") || /^(slow|stall|burst|fail|cancel|empty)$/.test(name),
  );
  await fc.assert(
    fc.asyncProperty(cases(legal), async ([path, scenario, faults]) => {
      const q = [scenario, ...faults].join(" ");
      const send = (to, init) => fetch(to, { ...init, body: JSON.stringify(bodyOf(q)) });
      const { error, warnings, events } = await runClient(clientFor(url + path, q, { fetch: send }));
      expect([error, warnings]).toEqual([undefined, []]);
      expect(events.at(-1).type).toMatch(/^RUN_(FINISHED|ERROR)$/);
    }),
    { seed: SEED, numRuns: 250 },
  );
});
