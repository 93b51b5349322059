import { join } from "node:path";
import { expect, test } from "vitest";
import { markKnown, readBaseline } from "../../src/features/audit/baseline.js";
import { CHECKS } from "../../src/features/audit/checks/index.js";
import { threadWith } from "../conversations/thread.js";
import { ROOT } from "../support/files.js";
import { ask, mockFor, post, textOf } from "../support/mock.js";

const apps = { responses: join(ROOT, "test/released/apps") };
const responses = join(ROOT, "test/released/responses");

test.each([
  ["#hours", "hours"],
  ["#gift-card", "gift-card"],
  ["#parcel", "parcel"],
  ["#showTicket", "showTicket"],
  ["How do returns work?", "how-do-returns-work"],
  ["Where is my invoice?", "where-is-my-invoice"],
])("%s is answered by the released file %s", async (prompt, scenario) => {
  const mock = await mockFor({ responses });
  const events = await ask(mock, /^[A-Z]/.test(prompt) ? `#${scenario} ${prompt}` : prompt);
  expect([mock.runs()[0].scenario, events.at(-1).type]).toEqual([scenario, "RUN_FINISHED"]);
});

test("released stubs answer", async () => {
  const { url } = await mockFor(apps);
  expect(await (await fetch(`${url}/api/threads/oslo`)).json()).toEqual({ id: "oslo", messages: [] });
  expect((await post(`${url}/api/feedback`, {})).status).toBe(422);
  expect((await fetch(`${url}/v1/me`, { headers: { authorization: "Bearer expired" } })).status).toBe(401);
});

test("a released code scenario and a released dialogue play", async () => {
  expect(textOf(await ask(await mockFor(apps), "add 2 and 3"))).toBe("That is 5.");
  const thread = threadWith(apps);
  await thread.say("Book a trip");
  await thread.say("Rome");
  expect((await thread.resume(await thread.say("May"), { approved: true })).text).toBe("Booked. Your code is TRV-204.");
});

test("a released baseline excuses the cases that failed in it, under today's names, and no new check", () => {
  const baseline = readBaseline(join(ROOT, "test/released/audit/report.json"));
  const namesOf = (id) =>
    CHECKS.find((check) => check.id === id)
      .cases({ run: { route: "agent" } })
      .map((one) => one(({ name }) => name));
  const knownIf = (id, names) =>
    markKnown({ id, verdict: "fail", cases: names.map((name) => ({ name, verdict: "fail" })) }, baseline).known;
  expect(knownIf("http-error-shown", namesOf("http-error-shown"))).toBe(true);
  expect(namesOf("framing").filter((name) => knownIf("framing", [name]))).toEqual(["Events over several data lines"]);
  expect(knownIf("order", namesOf("order"))).toBeUndefined();
});
