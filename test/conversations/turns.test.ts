import { describe, expect, test } from "vitest";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { threadWith } from "./thread.js";

const trip = {
  when: { keywords: ["book a {kind} trip"] },
  steps: [
    { ask: "Where to?", as: "city" },
    { ask: "When do you go to {{answers.city}}?", as: "dates" },
    { tool: "book", args: { city: "{{answers.city}}" }, approval: "Book {{answers.dates}}?", result: { code: "X42" } },
    { if: { approved: true }, then: [{ text: "Booked as {{reply.code}}." }], else: [{ text: "Not booked." }] },
    { ask: "Your name?", as: "name" },
    { if: { approved: true }, then: [{ text: "{{answers.name}}: {{match.kind}} in {{answers.city}}." }] },
  ],
};

describe.each([false, true])("with a client that renames messages: %s", (renames) => {
  test.each([
    [{ approved: true }, "resolved", "Booked as X42.Your name?", "Ada: Ski in {{body}} error."],
    [{ approved: false }, "resolved", "Not booked.Your name?", ""],
    [undefined, "cancelled", "Not booked.Your name?", ""],
  ])("a wizard keeps its answers, its match and the approval %j", async (payload, status, outcome, summary) => {
    const thread = threadWith({ scenarios: { trip } }, { renames });
    expect((await thread.say("Book a Ski trip!")).text).toBe("Where to?");
    expect((await thread.say("{{body}} error")).text).toBe("When do you go to {{body}} error?");
    const waiting = await thread.say("May #instant");
    expect(waiting.entry.faults).toEqual(["instant"]);
    expect(waiting.last.outcome.interrupts).toMatchObject([{ message: "Book May?", toolCallId: thread.lastCall().id }]);
    const settled = await thread.resume(waiting, payload, status);
    expect(settled.events[1]).toMatchObject({ type: "TOOL_CALL_RESULT", toolCallId: thread.lastCall().id });
    expect(settled.text).toBe(outcome);
    expect((await thread.say("Ada")).text).toBe(summary);
    expect((await thread.say("Hello")).entry.scenario).toBe("default");
  });

  test.each([
    ["Oslo #http=500", "Bergen"],
    ["Oslo #empty", "Oslo"],
    ["Oslo", "Oslo"],
  ])("after %j got no answer, %j answers the same question", async (failed, again) => {
    const thread = threadWith({}, { renames });
    await thread.say("#wizard");
    thread.agent.addMessage({ id: "failed", role: "user", content: failed });
    expect((await thread.say(again)).text).toBe(`When do you want to be in ${again}?`);
    await thread.say("May");
    expect((await thread.say("two")).text).toBe(`Here is your trip: **${again}**, May, for two.`);
  });

  test("a dialogue that ends with no text is over", async () => {
    const quiet = { steps: [{ ask: "Your name?", as: "name" }, { state: { name: "{{answers.name}}" } }] };
    const thread = threadWith({ scenarios: { quiet } }, { renames });
    await thread.say("#quiet");
    await thread.say("Ada");
    expect((await thread.say("Hello")).entry.scenario).toBe("default");
  });

  test.each([true, false])("a function sees the approval %s in the request that brings it", async (given) => {
    const pay = ({ approved }) => [{ tool: "pay", approval: "Pay?", result: {} }, { text: `Paid: ${approved}` }];
    const thread = threadWith({ scenarios: { pay } }, { renames });
    expect((await thread.resume(await thread.say("pay"), { approved: given })).text).toBe(`Paid: ${given}`);
  });

  test("a typed name leaves a wizard, and the same question twice is two questions", async () => {
    const twice = {
      steps: [{ ask: "More?", as: "a" }, { ask: "More?", as: "b" }, { text: "{{answers.a}}{{answers.b}}" }],
    };
    const thread = threadWith({ scenarios: { twice } }, { renames });
    await thread.say("#wizard");
    expect((await thread.say("#twice")).text).toBe("More?");
    expect((await thread.say("1")).text).toBe("More?");
    expect((await thread.say("2")).text).toBe("12");
  });

  test("a function is called again after an ask and after a tool", async () => {
    const order = async ({ answers, reply }) => [
      { ask: "Which size?", as: "size" },
      { tool: "pay", args: { size: answers.size } },
      { text: `${answers.size} for ${reply?.total}` },
    ];
    const thread = threadWith({ scenarios: { order } }, { renames });
    await thread.say("An order, please");
    await thread.say("{{runId}}");
    expect((await thread.result('{"total":4}')).text).toBe("{{runId}} for 4");
    expect((await thread.say("Hello")).entry.scenario).toBe("default");
  });
});

test("several interrupts give their payloads in the written order", async () => {
  const both = { steps: [{ interrupt: [{ reason: "a" }, { reason: "b" }] }, { text: "{{reply}}" }] };
  const thread = threadWith({ scenarios: { both } });
  const { last } = await thread.say("both");
  const resume = last.outcome.interrupts.map(({ id, reason }) => ({
    interruptId: id,
    status: "resolved",
    payload: reason,
  }));
  expect((await thread.run({ resume: resume.reverse() })).text).toBe('["a","b"]');
});

describe("the UI's own tools", () => {
  const properties = { city: { type: "string" }, zoom: { type: "integer", minimum: 1, maximum: 9 } };
  const tools = [{ name: "showMap", description: "", parameters: { type: "object", properties, required: ["city"] } }];

  test.each([
    ["#tool=showMap", ["city", "zoom"]],
    ["#tool=showmap #minimal", ["city"]],
  ])("%s calls it, then quotes its result", async (prompt, keys) => {
    const thread = threadWith({ seed: 1 }, { tools });
    expect((await thread.say(prompt)).entry.warnings).toEqual([]);
    expect(thread.lastCall().function.name).toBe("showMap");
    expect(Object.keys(JSON.parse(thread.lastCall().function.arguments))).toEqual(keys);
    expect((await thread.result("drawn")).text).toMatch(/showMap.*drawn/);
  });

  test.each(["#tool", "#tool=nope"])("%s lists them", async (prompt) => {
    expect((await threadWith({}, { tools }).say(prompt)).text).toContain("declares `showMap`");
  });

  test.each([
    ["showMap", "city"],
    ["copilotkitSuggest", "suggestions"],
  ])("forcing %s passes over keywords and names", async (name, key) => {
    const thread = threadWith({}, { tools });
    await thread.say("error #long", { forwardedProps: { toolChoice: { type: "function", function: { name } } } });
    expect(thread.lastCall().function.name).toBe(name);
    expect(JSON.parse(thread.lastCall().function.arguments)).toHaveProperty(key);
  });

  test("a scripted tool that the request does not declare leaves a warning", async () => {
    const { entry } = await threadWith({ scenarios: { map: { steps: [{ tool: "showMop" }] } } }, { tools }).say("map");
    expect(entry.warnings).toEqual([expect.stringContaining('Did you mean "showMap"?')]);
  });
});

test("a reply goes on after its own call when a call of the same tool has been put above it", async () => {
  const steps = [{ tool: "pick", args: { what: "seat" } }, { text: "Seated." }];
  const options = { scenarios: { fly: { steps } } };
  const thread = threadWith(options);
  await thread.say("fly");
  options.scenarios.fly = { steps: [{ tool: "pick", args: { what: "meal" } }, { text: "Fed." }, ...steps] };
  expect((await thread.result("12A")).text).toBe("Seated.");
});

test("a click on an older surface still has what its prompt matched", async () => {
  const a2ui = [{ id: "root", component: "Button", action: { event: { name: "go" } } }];
  const hotel = { when: { keywords: ["hotel in {city}"] }, steps: [{ a2ui }, { text: "{{match.city}}" }] };
  const thread = threadWith({ scenarios: { hotel } });
  const { surfaceId } = (await thread.say("A hotel in Rome")).events[1].content.a2ui_operations[0].createSurface;
  await thread.say("Hello");
  expect((await thread.run({ forwardedProps: { a2uiAction: { userAction: { surfaceId } } } })).text).toBe("Rome");
});

test("of two branches that ask the same question, a renamed one goes on in the branch that was taken", async () => {
  const branch = (text) => [{ ask: "How many?" }, { text }];
  const steps = [
    { ask: "What?", as: "a" },
    { if: { "answers.a": "tea" }, then: branch("Cups"), else: branch("Plates") },
  ];
  const thread = threadWith({ scenarios: { cafe: { steps } } }, { renames: true });
  await thread.say("cafe");
  await thread.say("cake");
  expect((await thread.say("2")).text).toBe("Plates");
});

test("an approval that was given stays given, though the tool's own result says `approved: false`", async () => {
  const steps = [
    { tool: "credit", approval: "Run the check?", result: { approved: false, score: 300 } },
    { ask: "Anything else?", as: "more" },
    { if: { approved: true }, then: [{ text: "Checked." }], else: [{ text: "Not checked." }] },
  ];
  const thread = threadWith({ scenarios: { credit: { steps } } });
  await thread.resume(await thread.say("credit"), { approved: true });
  expect((await thread.say("No")).text).toBe("Checked.");
});

test("a resume that answers twice is warned of, and one with an unknown status refunds nothing", async () => {
  const mock = await mockFor();
  const [{ id: interruptId }] = (await ask(mock, "#approval")).at(-1).outcome.interrupts;
  const resuming = (...resume) => eventsOf(post(`${mock.url}/agent`, runInput("#approval", { resume })));
  const yes = { interruptId, status: "resolved", payload: { approved: true } };
  await resuming({ ...yes, payload: { approved: false } }, yes);
  expect(mock.runs().at(-1).warnings).toEqual([expect.stringContaining("answers an interrupt twice")]);
  expect(textOf(await resuming({ ...yes, status: "rejected" }))).toContain("is unchanged");
});

test("what `use` adds beats a bundled keyword of high priority, and help shows a pattern once in slashes", async () => {
  const mock = await mockFor();
  mock.use({ scenarios: { mine: { when: { pattern: /error/ }, steps: [{ text: "Mine" }] } } });
  expect(textOf(await ask(mock, "error"))).toBe("Mine");
  expect(textOf(await ask(mock, "#help"))).toMatch(/[^/]\/error\/[^/]/);
});
