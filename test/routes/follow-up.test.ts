import { describe, expect, test } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { IN_NODE } from "../apps/ways-in.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, textOf, typesOf } from "../support/mock.js";

const WAYS = {
  ...IN_NODE,
  "browser build"(options) {
    const mock = createMock({ speed: "instant", ...options });
    return { mock, fetch: mock.fetch };
  },
};

const scenarios = {
  "vpn.md":
    '---\nkeywords: [vpn]\nheader: { contentFormat: text/plain }\ncitations:\n  - { title: Set up the VPN, url: "https://example.com/vpn", source: Wiki }\n---\nInstall the client.',
  "vpn-time": {
    when: { after: "vpn", keywords: ["how long"] },
    steps: [{ text: "Turn {{request.turn}} of {{request.firstPrompt}}" }],
  },
  "any-time": { keywords: ["how long"], steps: [{ text: "It depends." }] },
  limit: {
    when: { if: { turn: { $gt: 4 } }, priority: 50 },
    steps: [{ error: { message: "Enough.", code: "LIMIT" } }],
  },
  history: ({ messages }) => messages.map(({ role }) => role).join(" "),
};

describe.each(Object.entries(WAYS))("on the %s", (_, create) => {
  /** A widget's side of one conversation. */
  async function widget(options = {}) {
    const { mock, fetch } = await create({ scenarios, ...options });
    const send = (path, body, headers?) =>
      eventsOf(fetch(path, { method: "POST", headers, body: JSON.stringify(body) }));
    let ids;
    return {
      mock,
      async answer(q, headers?) {
        const events = await send(ANSWER, { q }, headers);
        ids = { conversationId: events[0].threadId, conversationToken: events[1].value.conversationToken };
        return events;
      },
      followUp: (q, more = {}) => send(FOLLOW_UP, { q, ...ids, ...more }),
    };
  }

  test("a follow-up knows what has been answered, its number and the first prompt", async () => {
    const { answer, followUp, mock } = await widget();
    await answer("My vpn #tiny");
    expect(textOf(await followUp("history"))).toBe("user assistant user");
    expect(textOf(await followUp("How long does it take?"))).toBe("Turn 3 of My vpn");
    await answer("Hello");
    expect(textOf(await followUp("How long does it take?"))).toBe("It depends.");
    expect(mock.runs().flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  test("a run that failed is no turn, and a limit on turns holds", async () => {
    const { answer, followUp } = await widget();
    await answer("vpn");
    for (const q of ["error", "Hi #fail", "Hi #cut", "Two", "Three"]) await followUp(q);
    expect(textOf(await followUp("how long"))).toBe("Turn 4 of vpn");
    expect((await followUp("Five")).at(-1)).toMatchObject({ type: "RUN_ERROR", code: "LIMIT" });
  });

  test("a dialogue runs to its end, also under a seed", async () => {
    const { answer, followUp } = await widget({ seed: 3 });
    expect((await answer("#wizard")).at(-1).result.completionReason).toBe("ANSWERED");
    for (const q of ["2", "2"]) await followUp(q);
    expect(textOf(await followUp("2"))).toBe("Here is your trip: **2**, 2, for 2.");
  });

  test("the header and the sources need no steps", async () => {
    const events = await (await widget()).answer("vpn");
    expect(events.filter(({ name }) => name === "header")).toMatchObject([
      { value: { contentFormat: "text/plain", followUpEnabled: true, conversationToken: expect.any(String) } },
    ]);
    const uri = "https://example.com/vpn";
    expect(events.at(-2).value.citations).toEqual([
      {
        id: "citation-1",
        permanentid: expect.any(String),
        title: "Set up the VPN",
        uri,
        clickUri: uri,
        source: "Wiki",
      },
    ]);
  });

  test("disabled can be given wherever a fault can", async () => {
    const { answer, mock } = await widget();
    mock.next({ faults: "disabled" });
    const runs = [
      await answer("Hi"),
      await answer("Hi", { "X-Mock-Faults": "disabled" }),
      await answer("Hi #disabled"),
      await answer("Hi"),
    ];
    expect(runs.map((events) => events[1].value.followUpEnabled)).toEqual([false, false, false, true]);
  });

  test("a follow-up is judged by its token and by its answer's header", async () => {
    const { answer, followUp, mock } = await widget();
    await answer("Hi");
    await followUp("More", { conversationToken: "stale" });
    await followUp("More", { conversationToken: undefined });
    await answer("Hi disabled");
    await followUp("More");
    expect(mock.runs().flatMap(({ problems }) => problems.map(({ rule, severity }) => `${severity} ${rule}`))).toEqual([
      "error wrong-token",
      "warning wrong-token",
      "error follow-up-disabled",
    ]);
  });

  test("an id that the mock never gave out is turn 2 with no history, every time", async () => {
    const { followUp, mock } = await widget({ scenarios: { n: ({ turn, messages }) => `${turn} ${messages.length}` } });
    for (let count = 0; count < 3; count++) expect(textOf(await followUp("#n", { conversationId: "c9" }))).toBe("2 1");
    expect(mock.runs()[2].warnings).toEqual([expect.stringContaining('"c9" is not known')]);
  });

  test("a fault can strike at a named step", async () => {
    const { answer, mock } = await widget();
    const answering = answer("Hi #pause=thinking");
    const paused = await mock.paused({ timeout: 30_000 });
    expect(paused.events.at(-1)).toMatchObject({ type: "STEP_STARTED", stepName: "thinking" });
    await paused.resume();
    expect(typesOf(await answering).at(-1)).toBe("RUN_FINISHED");
    expect(textOf(await answer("Hi #fail=thinkin"))).toContain('"searching", "thinking"');
  });

  test("a tool's arguments go as one delta, unless #tiny splits them", async () => {
    const { answer } = await widget();
    const count = async (q) => typesOf(await answer(q)).filter((type) => type === "TOOL_CALL_ARGS").length;
    expect(await count("#weather")).toBe(1);
    expect(await count("#weather #tiny")).toBeGreaterThan(5);
  });
});

test("after works on the agent route, and forgets an answer that was taken back", async () => {
  const mock = await mockFor({ scenarios });
  const said = async (...texts) => {
    const messages = texts.map((content, index) => ({ id: `m${index}`, role: "user", content }));
    return textOf(await ask(mock, "", { body: JSON.stringify({ threadId: "t", runId: "r", messages }) }));
  };
  await said("vpn");
  expect(await said("vpn", "how long")).toBe("Turn 2 of vpn");
  await said("Hello");
  expect(await said("Hello", "how long")).toBe("It depends.");
});

test("a step that sends a second header gets a warning that names the field", async () => {
  const mock = await mockFor({ scenarios: { twice: { steps: [{ custom: "header", value: {} }] } } });
  await eventsOf(fetch(mock.url + ANSWER, { method: "POST", body: '{"q": "twice"}' }));
  expect(mock.runs()[0].warnings).toEqual([expect.stringContaining('"header" field')]);
});
