import Ajv from "ajv";
import { expect, test } from "vitest";
import { scenarioJsonSchema } from "../../src/core/loading/json-schema.js";
import { readScenario } from "../../src/core/loading/read-file.js";
import { buildScenario } from "../../src/core/scenarios/build.js";
import { createIndex, namedAgents } from "../../src/core/scenarios/scenario-index.js";
import { unpickedScenarios } from "../../src/core/scenarios/unpicked.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";

const saying = (text, when?) => ({ when, steps: [{ text }] });

async function answer(options, prompt, { body = {}, headers = {}, query = "" } = {}) {
  const mock = await mockFor(options);
  const events = await eventsOf(post(`${mock.url}/agent${query}`, runInput(prompt, body), { headers }));
  const [run] = await mock.runs();
  return { events, text: textOf(events), scenario: run.scenario, warnings: run.warnings.join("\n") };
}

test.each([
  [{ keywords: ["fly from {a} to {b}"] }, "Please FLY from St. Louis to São Paulo?!", "St. Louis/São Paulo"],
  [{ keywords: ["{a} please"] }, "Hi! Green tea, please", "Green tea/none"],
  [{ pattern: /add (?<a>\d+) and (?<b>\d+)/g }, "Add 1 and 2", "1/2"],
  [{ pattern: "(?=.*late)(?<a>parcel)" }, "My Parcel is late", "Parcel/none"],
])("%o captures from %j", async (when, prompt, text) => {
  expect((await answer({ scenarios: { it: saying("{{match.a}}/{{match.b | none}}", when) } }, prompt)).text).toBe(text);
});

test("the bundled weather is about the city that was asked for", async () => {
  expect((await answer({}, "What is the weather in Paris?")).text).toContain("Paris is");
});

test.each([
  [{ "headers.X-Plan": "pro" }, true],
  [{ "headers.x-plan": { $matches: "^PR" } }, true],
  [{ "headers.x-plan": { $not: { $matches: /^pr/ } } }, false],
  [{ "query.page": 2 }, true],
  [{ "query.page": { $gt: 1, $lt: 2 } }, false],
  [{ "query.other": { $lt: 1 } }, false],
  [{ "query.other": { $exists: false }, agent: "default", path: "/agent" }, true],
  [{ tools: { $contains: "showMap" }, prompt: { $contains: "ell" } }, true],
  [{ prompt: { $matches: "{{prompt}}" } }, false],
  [({ headers }) => headers["x-plan"] === "pro", true],
])("the condition %o is %s, in when.if and in a step", async (condition, holds) => {
  const request = { headers: { "x-plan": "pro" }, query: "?page=2", body: { tools: [{ name: "showMap" }] } };
  const picked = await answer({ scenarios: { it: saying("yes", { if: condition }) } }, "Hello", request);
  const steps = [{ if: condition, then: [{ text: "yes" }] }];
  const branched = await answer({ scenarios: { hello: { steps } } }, "Hello", request);
  expect([picked.text === "yes", branched.text === "yes"]).toEqual([holds, holds]);
});

test("a condition breaks a tie, and alone ranks below any keyword", async () => {
  const scenarios = {
    a: saying("plain", { keywords: ["tea"] }),
    b: saying("conditional", { keywords: ["tea"], if: { agent: "default" } }),
    c: saying("any", { if: { agent: "default" } }),
  };
  const mock = await mockFor({ scenarios });
  expect(textOf(await ask(mock, "tea"))).toBe("conditional");
  expect(textOf(await ask(mock, "weather"))).toContain("Lisbon");
  expect(textOf(await ask(mock, "coffee"))).toBe("any");
});

test("a hidden header is printed only when it is shown, and bare new names stay text", async () => {
  const text = "{{headers.Authorization}} {{headers}} {{ path }} {{request.path}} \\{{prompt}} {{ body | safe }}";
  const options = { scenarios: { it: saying(text) } };
  const request = { headers: { authorization: "Bearer s3cret" } };
  const hidden = await answer(options, "it", request);
  expect(hidden.text).toBe("{{headers.Authorization}} {{headers}} {{ path }} /agent {{prompt}} {{ body | safe }}");
  expect(hidden.warnings).toContain("--show-header");
  expect(hidden.warnings).not.toContain("s3cret");
  expect((await answer({ ...options, showHeaders: ["Authorization"] }, "it", request)).text).toMatch(/^Bearer s3cret/);
});

test("a filter in a code sample stays text, and a default is still read", async () => {
  const sample = "{{ prompt | upper }} {{ state.total | currency }}";
  const scenarios = { it: saying(`${sample} {{state.total | 0}} {{ query.page | 1 }}`) };
  expect((await answer({ scenarios }, "it")).text).toBe(`${sample} 0 1`);
});

test("an http step replaces the stream, and usage is on the last event", async () => {
  const http = { status: 401, json: { error: "{{prompt}}" }, headers: { "www-authenticate": "Bearer" } };
  const mock = await mockFor({ scenarios: { expired: { steps: [{ http }] }, coded: async () => [{ http }] } });
  for (const prompt of ["expired", "coded"]) {
    const reply = await post(`${mock.url}/agent`, runInput(prompt));
    expect([reply.status, reply.headers.get("www-authenticate"), await reply.json()]).toEqual([
      401,
      "Bearer",
      { error: prompt },
    ]);
  }
  expect((await ask(mock, "#usage")).at(-1).usage).toMatchObject([{ totalTokens: 435 }]);
});

test.each(["usage", "wizard", "plan"])("a user's %s is picked by its word", async (name) => {
  expect((await answer({ scenarios: { [name]: "Mine" } }, `About the ${name}`)).text).toBe("Mine");
});

test.each([
  [() => Promise.reject(new Error("boom")), 'The scenario "it" failed: boom'],
  [() => undefined, "must return text or a list of steps"],
  [() => [{ txt: "a" }], 'Did you mean "text"?'],
])("a function that fails ends the run with an error", async (it, message) => {
  const { events } = await answer({ scenarios: { it } }, "it");
  expect(events).toMatchObject([
    { type: "RUN_STARTED" },
    { type: "RUN_ERROR", message: expect.stringContaining(message) },
  ]);
});

test("strict refuses a prompt that nothing matches, and lists near keywords", async () => {
  const mock = await mockFor({ strict: true, scenarios: { refund: "Yes" } });
  const reply = await post(`${mock.url}/agent`, runInput("A refnud, please"));
  expect([reply.status, (await reply.json()).error.message]).toEqual([
    404,
    expect.stringContaining('Near keywords: "refund"'),
  ]);
  expect(textOf(await ask(mock, "A refund"))).toBe("Yes");
});

test("a pattern that backtracks is given up by name, and the others still count", async () => {
  const stuck = "^(\\w+\\s?)+\\?$";
  const scenarios = {
    a: saying("a", { pattern: stuck }),
    b: saying("b", { pattern: "parcel", priority: -1 }),
    c: saying("c", { if: { prompt: { $matches: stuck } } }),
  };
  const { text, warnings } = await answer(
    { scenarios },
    "Could somebody please find out where my parcel has gone today.",
  );
  expect(text).toBe("b");
  expect(warnings).toMatch(/"a" was skipped.*\n.*"c".*took too long/);
});

test("only the start of a huge prompt is matched, with a warning", async () => {
  const { scenario, warnings } = await answer({}, `${"#a ".repeat(200_000)} weather`);
  expect([scenario, warnings]).toEqual(["default", expect.stringContaining("first 500000 characters")]);
});

test("a patch that fails half-way is undone and warned of, and earlier events keep their values", async () => {
  const set = (path, value) => ({ op: "replace", path, value });
  const steps = [
    { patch: [set("/n", 1)] },
    { custom: "seen", value: "{{state}}" },
    { patch: [set("/n", 2)] },
    { patch: [set("/n", 3), set("/a/b", 1)] },
    { text: "{{state.n}} {{body.state.n}}" },
  ];
  const { events, text, warnings } = await answer({ scenarios: { it: { steps } } }, "it", {
    body: { state: { n: 0 } },
  });
  expect([events[2].value, text, warnings]).toEqual([{ n: 1 }, "2 0", expect.stringContaining("does not apply")]);
});

test.each([
  [{ tools: "x" }, "tools must be a list"],
  [{ messages: [{ id: "a", role: "robot" }] }, '"robot"'],
  [{ resume: [{ interruptId: "a", status: "rejected" }] }, '"rejected"'],
  [{ trigger: "submit-message" }, "useAgUiRuntime"],
])("the body %j is answered with a warning", async (body, warning) => {
  const { events, warnings } = await answer({}, "Hello", { body, query: "?scenario=snapshot" });
  expect(warnings).toContain(warning);
  expect(JSON.stringify(events)).not.toContain("robot");
});

test("parts, command.resume and a resume with a stranger's entry are understood", async () => {
  const messages = [{ id: "a", role: "user", parts: [{ type: "text", content: "weather" }] }];
  expect((await answer({}, "", { body: { messages } })).scenario).toBe("weather");
  const forwardedProps = { command: { resume: { approved: true } } };
  expect((await answer({}, "#approval", { body: { forwardedProps } })).text).toMatch(/^Approved/);

  const [{ id }] = (await answer({}, "#approval")).events.at(-1).outcome.interrupts;
  const entry = (interruptId, approved) => ({ interruptId, status: "resolved", payload: { approved } });
  const mixed = await answer({}, "#approval", { body: { resume: [entry(id, false), entry("other", true)] } });
  expect([mixed.text, mixed.warnings]).toEqual([
    expect.stringMatching(/^You rejected/),
    expect.stringContaining('"other"'),
  ]);
});

test.each([
  ["steps:\n  - if:\n      prompt: { $match: a }", "error", 3, 'Did you mean "$matches"?'],
  ["when:\n  if: { header.a: b }\nsteps: []", "error", 2, 'Did you mean "headers"?'],
  ["steps:\n  - { ask: Hi, as: city }\n  - text: '{{answers.cty}}'", "error", 3, 'Did you mean "city"?'],
  ["steps:\n  - text: Hi\n  - http: { status: 401 }", "error", 3, "first step to run"],
  ["steps:\n  - interrupt:\n      - reason: 4", "error", 3, "interrupt[0].reason must be"],
  ["steps:\n  - tool: pay\n  - interrupt: { reason: a }", "warning", 2, '"approval"'],
  ["when:\n  keywords: [“tea”]\nsteps: []", "warning", 2, "curly quotes"],
  ["when:\n  keywords: tea,coffee\nsteps: []", "warning", 2, "one phrase"],
  ['when:\n  pattern: "\\btea"\nsteps: []', "warning", 2, "backspace"],
])("the file %j gets its line and its fix", (text, severity, line, fix) => {
  const { scenario, problems } = readScenario("it.yaml", text);
  expect(problems).toContainEqual(expect.objectContaining({ severity, line, message: expect.stringContaining(fix) }));
  expect(scenario !== undefined).toBe(severity === "warning");
});

test.each([
  [{ steps: [{ tool: "a", args: { if: () => 1 } }] }, /steps\[0\].args.if .* a function/],
  [{ when: { keywords: [/a/] }, steps: [] }, /when.keywords\[0\] .* a RegExp/],
  [{ respond: () => "a", steps: [] }, /Keep one/],
])("code in the wrong place is refused by name", (value, message) => {
  expect(buildScenario("it", "it", value)).toEqual({
    errors: [expect.objectContaining({ message: expect.stringMatching(message) })],
  });
});

test("an index tells which agents it names, and which examples pick another scenario", () => {
  const own = Object.entries({
    tea: { ...saying("a", { keywords: ["tea"], if: { agent: "shop" } }), example: "Some tea" },
    milk: { ...saying("a"), example: "Some cream" },
  }).map(([name, value]) => buildScenario(name, `${name}.yaml`, value).scenario);
  expect(namedAgents(createIndex([], own))).toEqual(["shop"]);
  expect(unpickedScenarios(createIndex([], own))).toMatchObject([{ file: "milk.yaml", severity: "warning" }]);
});

test("stubs take the same conditions and defaults", async () => {
  const replies = [{ if: { "headers.X-Plan": { $matches: "^pro" } }, text: "{{query.name | you}}" }, { status: 402 }];
  const { url } = await mockFor({ routes: { "GET /plan": replies } });
  expect(await (await fetch(`${url}/plan`, { headers: { "x-plan": "Pro" } })).text()).toBe("you");
  expect((await fetch(`${url}/plan`)).status).toBe(402);
  await expect(mockFor({ routes: { "GET /a": { if: { path: { $exist: true } } } } })).rejects.toThrow('"$exists"');
});

test.each([
  [{ routes: { "GET /a": { json: 1, if: { path: "/a" } } } }, true],
  [{ routes: { "GET /a": { jsn: 1 } } }, false],
  [{ usage: { inputTokens: 1 }, steps: [{ ask: "a", as: "b" }, { interrupt: [{ reason: "a" }] }, { http: {} }] }, true],
  [{ steps: [{ if: 3 }] }, false],
])("the editor's schema on %j says %s", (file, isValid) => {
  expect(new Ajv({ strict: false }).validate(scenarioJsonSchema(), file)).toBe(isValid);
});
