import { describe, expect, test } from "vitest";
import { ANSWER, eventsOf, FOLLOW_UP, mockFor, post, textOf, typesOf } from "../support/mock.js";

const stepsOf = (events) =>
  events.filter(({ stepName }) => stepName).map(({ type, stepName }) => `${type} ${stepName}`);
const answer = async (q, options?) => eventsOf(post((await mockFor(options)).url + ANSWER, { q }));
const followUp = async (q) => eventsOf(post((await mockFor()).url + FOLLOW_UP, { q, conversationId: "c1" }));

describe("the answer route", () => {
  test("sends the header, two steps, small chunks and the result", async () => {
    const events = await answer("How do I reset my password?");
    const [started, header] = events;
    expect(header).toMatchObject({
      type: "CUSTOM",
      name: "header",
      value: { contentFormat: "text/markdown", followUpEnabled: true, conversationToken: expect.stringMatching(/./) },
    });
    expect(stepsOf(events.slice(2, 6))).toEqual([
      "STEP_STARTED searching",
      "STEP_FINISHED searching",
      "STEP_STARTED thinking",
      "STEP_FINISHED thinking",
    ]);
    const chunks = events.slice(6, -1);
    expect(new Set(typesOf(chunks))).toEqual(new Set(["TEXT_MESSAGE_CHUNK"]));
    expect(chunks.length).toBeGreaterThan(50);
    expect(chunks.filter(({ messageId, delta }) => !messageId || delta.length > 24)).toEqual([]);
    expect(events.at(-1)).toMatchObject({
      type: "RUN_FINISHED",
      threadId: started.threadId,
      runId: started.runId,
      result: { completionReason: "ANSWERED", answerGenerated: true },
    });
  });

  test("frames each event as one data line with a timestamp", async () => {
    const response = await post((await mockFor()).url + ANSWER, { q: "Hello", searchHub: "docs" });
    expect(response.headers.get("content-type")).toBe("text/event-stream; charset=utf-8");
    expect(await response.text()).toMatch(/^(data: \{.*"timestamp":\d{13}\}\n\n)+$/);
  });

  test("is also under the versioned path, whose segments are params", async () => {
    const { url } = await mockFor({ scenarios: { who: "{{params.version}} {{params.orgId}} {{params.agentId}}" } });
    const events = await eventsOf(post(`${url}/api/v1/organizations/a%20b/agents/help/answer`, { q: "who" }));
    expect(textOf(events)).toBe("v1 a b help");
  });

  test("gives a new thread and new ids to every request", async () => {
    const { url } = await mockFor();
    const runs = [await eventsOf(post(url + ANSWER, { q: "Hi" })), await eventsOf(post(url + ANSWER, { q: "Hi" }))];
    expect(new Set(runs.flatMap((events) => [events[0].threadId, events[0].runId, events[6].messageId])).size).toBe(6);
  });

  test("is scheduled so that a person can watch it", async () => {
    // Seeded timestamps are the schedule, so nothing here depends on the machine.
    const times = (await answer("Hello", { speed: 100, seed: 1 })).map(({ timestamp }) => timestamp * 100);
    expect(times[3] - times[2]).toBeGreaterThanOrEqual(400);
    expect(times[3] - times[2]).toBeLessThanOrEqual(600);
    expect(times.at(-1) - times[0]).toBeGreaterThan(2000);
    expect(times.at(-1) - times[0]).toBeLessThan(7000);
  });

  test("leaves out its own steps for a scenario that has some", async () => {
    const events = await answer("mine", { scenarios: { mine: { steps: [{ step: "reading" }, { text: "Hi" }] } } });
    expect(stepsOf(events)).toEqual(["STEP_STARTED reading", "STEP_FINISHED reading"]);
  });

  test.each(["#confirm", "#approval"])("says that %s needs the agent route", async (q) => {
    expect((await answer(q)).at(-1)).toMatchObject({
      type: "RUN_ERROR",
      message: expect.stringContaining("agent route"),
    });
  });

  test("gives the plain answer to a question with an agent-route keyword", async () => {
    expect(textOf(await answer("What is the weather?"))).toContain("mock answer");
  });
});

test("a follow-up keeps the conversation's thread id, and has a short header and one step", async () => {
  const events = await followUp("And then?");
  expect([events[0].threadId, events.at(-1).threadId]).toEqual(["c1", "c1"]);
  expect(events[1].value).toEqual({ contentFormat: "text/markdown" });
  expect(stepsOf(events)).toEqual(["STEP_STARTED thinking", "STEP_FINISHED thinking"]);
  expect(textOf(events)).toContain("mock follow-up");
});

describe("the two words", () => {
  test("error gives exactly three events on either route", async () => {
    for (const events of [await answer("An Error!"), await followUp("error")]) {
      expect(typesOf(events)).toEqual(["RUN_STARTED", "CUSTOM", "RUN_ERROR"]);
    }
  });

  test("a scenario asked for by name beats error", async () => {
    expect((await answer("#citations error")).at(-1).type).toBe("RUN_FINISHED");
  });

  test.each([
    ["Is it DISABLED?", false, "RUN_FINISHED"],
    ["disabled error", false, "RUN_ERROR"],
    ["disabled #markdown", false, "RUN_FINISHED"],
    ["undisabled", true, "RUN_FINISHED"],
  ])("%s has followUpEnabled %s", async (q, enabled, last) => {
    const events = await answer(q);
    expect([events[1].value.followUpEnabled, events.at(-1).type]).toEqual([enabled, last]);
  });

  test("disabled does nothing on follow-up", async () => {
    expect((await followUp("disabled"))[1].value).toEqual({ contentFormat: "text/markdown" });
  });
});

test("under a seed, only an identical request repeats the bytes", async () => {
  const bytes = async (seed, q) => (await post((await mockFor({ seed, speed: 200 })).url + ANSWER, { q })).text();
  const first = await bytes(1, "Hello");
  const id = /msg_\w+/.exec(first)[0];
  expect(await bytes(1, "Hello")).toBe(first);
  expect(await bytes(1, "Hello!")).not.toContain(id);
  expect(await bytes(2, "Hello")).not.toContain(id);
});
