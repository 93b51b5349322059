// Every row of the table in examples/travel, through the real client.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clientFor, converse, runClient } from "../support/client.js";
import { ROOT } from "../support/files.js";
import { mockFor, post } from "../support/mock.js";

async function copilot(prompt, { path = "/agent", ...options } = {}) {
  const mock = await mockFor({ responses: join(ROOT, "examples/travel/responses") });
  onTestFinished(() => expect(mock.problems()).toEqual([]));
  const agent = clientFor(mock.url + path, prompt, options);
  const say = (content) => agent.addMessage({ id: content, role: "user", content }) ?? runClient(agent);
  const answer = () => agent.messages.findLast(({ role, content }) => role === "assistant" && content)?.content;
  return { mock, agent, say, answer };
}

test.each([
  ["Weather in Oslo?", {}, "It is 18 °C and cloudy in Oslo."],
  ["Weather in Oslo?", { headers: { "accept-language": "fr-CA" } }, "Il fait 18 °C à Oslo, sous les nuages."],
  ["Hello", { path: "/api/copilotkit/agent/flights/run" }, "I find flights"],
  ["Hello", { path: "/api/copilotkit/agent/trains/run" }, "I find trains"],
])("%s with %j", async (prompt, options, expected) => {
  const { agent, answer } = await copilot(prompt, options);
  await runClient(agent);
  expect(answer()).toContain(expected);
});

test.each([
  [true, "Booked. Your code is TRV-204."],
  [false, "Nothing was booked."],
])("the booking ends as approved: %s", async (approved, expected) => {
  const { agent, say, answer } = await copilot("Book a trip");
  await runClient(agent);
  await say("Rome");
  expect(answer()).toBe("When do you go to Rome?");
  agent.addMessage({ id: "dates", role: "user", content: "in May" });
  const [asking] = await converse(agent, { approved });
  expect([asking.events.at(-1).outcome.interrupts[0].message, answer()]).toEqual(["Book Rome, in May?", expected]);
});

test("the packing list grows in shared state", async () => {
  const { agent, say } = await copilot("Pack socks");
  await runClient(agent);
  expect(agent.state).toEqual({ packing: ["socks"] });
  await say("Packing list");
  await say("Pack a hat");
  expect(agent.state).toEqual({ packing: ["passport", "charger", "a hat"] });
});

test("the hotel card's button gets an answer about its city", async () => {
  const { agent, answer } = await copilot("Hotel in Rome");
  const { events } = await runClient(agent);
  const { surfaceId } = events.find(({ content }) => content?.a2ui_operations).content.a2ui_operations[0].createSurface;
  await runClient(agent, { forwardedProps: { a2uiAction: { userAction: { name: "reserve", surfaceId } } } });
  expect(answer()).toBe("Your room in Rome is reserved.");
});

test("an expired token is refused, even with a keyword", async () => {
  const { agent } = await copilot("Book a trip", { headers: { authorization: "Bearer expired" } });
  expect((await runClient(agent)).error.message).toMatch(/401.*token_expired/);
});

test("the suggestions are about travel", async () => {
  const { agent } = await copilot("Suggest something");
  await runClient(agent, {
    forwardedProps: { toolChoice: { type: "function", function: { name: "copilotkitSuggest" } } },
  });
  expect(agent.messages.at(-1).toolCalls[0].function.arguments).toContain("Hotel in Rome");
});

test("the sidebar and the feedback come from stubs", async () => {
  const { url } = (await copilot("")).mock;
  expect(await (await fetch(`${url}/api/threads`)).json()).toMatchObject([{ id: "rome" }, { name: "Oslo in May" }]);
  expect((await post(`${url}/api/feedback`, { rating: 1 })).status).toBe(204);
  expect((await post(`${url}/api/feedback`, {})).status).toBe(422);
});

test("a declared thread that waits for an approval goes on", async () => {
  const { mock, agent, answer } = await copilot("", { path: "/api/copilotkit/agent/default/run" });
  const get = async (path) => (await fetch(mock.url + path)).json();
  Object.assign(agent, { threadId: "rome", messages: (await get("/api/threads/rome")).messages });
  const { events } = await get("/api/copilotkit/threads/rome/events");
  const [{ id: interruptId, message }] = events.at(-1).outcome.interrupts;
  await runClient(agent, { resume: [{ interruptId, status: "resolved", payload: { approved: true } }] });
  expect([message, answer()]).toEqual(["Book Rome, in May?", "Booked. Your code is TRV-204."]);
});
