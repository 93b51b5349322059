import { isUtf8 } from "node:buffer";
import { describe, expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { clientFor, runClient } from "../support/client.js";
import { ANSWER, mockFor, parseEvents, runInput, textOf, typesOf } from "../support/mock.js";
import { raw } from "../support/raw.js";

const TEXT = "Un café ☕ pour deux, et voilà 天气.";
const scenarios = {
  plain: { delay: 10, steps: [{ text: TEXT }] },
  rich: {
    delay: 2,
    steps: [
      { step: "looking", steps: [{ reasoning: "Let me see." }] },
      { state: { n: 1 } },
      {
        tools: [
          { tool: "find", args: { city: "Zürich", days: [1, 2, 3] }, result: "ok" },
          { tool: "price", args: { currency: "€", amount: 12345 }, result: "ok" },
          { tool: "now", result: "ok" },
        ],
      },
      { text: TEXT },
    ],
  },
};

const span = (events) => events.at(-1).timestamp - events[0].timestamp;
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);
const isHalf = (events) => textOf(events).length > 0 && textOf(events) !== TEXT && TEXT.startsWith(textOf(events));

/**
 * For each fault: what proves it on the wire, and what client 1.0.5 then does. Times are only ever lower bounds, which
 * a busy machine cannot break. `client` is "same" if the outcome is unchanged, "warns" if it is but for a warning, the
 * type of the last event that the client sees, or a pattern for the error with which it rejects.
 */
const PROOFS = {
  slow: { client: "same", wire: ({ events, reads }) => span(events) >= 1000 && reads.at(-1).at >= 1000 },
  disabled: { path: ANSWER, client: "same", wire: ({ events }) => events[1].value.followUpEnabled === false },
  instant: { client: "same", wire: ({ events }) => span(events) === 0 },
  wait: { typed: "wait=300ms", client: "same", wire: ({ headAt }) => headAt >= 300 },
  stall: {
    typed: "stall=300ms",
    client: "same",
    wire: ({ events, reads }) => {
      const after = events.findIndex(({ timestamp }) => timestamp - events[0].timestamp >= 300);
      return isHalf(events.slice(0, after)) && reads.at(-1).at >= 300;
    },
  },
  burst: { client: "same", wire: ({ events, headAt, reads }) => headAt >= span(events) && reads.length === 1 },
  fail: { client: "RUN_ERROR", wire: ({ events }) => isHalf(events) && events.at(-1).type === "RUN_ERROR" },
  drop: { client: /terminated/, wire: ({ events, complete }) => isHalf(events) && !complete },
  cut: { client: "TEXT_MESSAGE_CONTENT", wire: ({ events, complete }) => isHalf(events) && complete },
  cancel: {
    client: "RUN_FINISHED",
    wire: ({ events }) =>
      isHalf(events) && events.at(-2).type === "TEXT_MESSAGE_END" && events.at(-1).outcome.type === "cancelled",
  },
  empty: { client: "RUN_FINISHED", wire: ({ events }) => `${typesOf(events)}` === "RUN_STARTED,RUN_FINISHED" },
  http: {
    typed: "http=429",
    client: /HTTP 429/,
    wire: ({ status, headers, text }) =>
      status === 429 &&
      headers["retry-after"] === "1" &&
      headers["access-control-expose-headers"] === "Retry-After" &&
      JSON.parse(text).error.code === "mock_fault",
  },
  gateway: {
    client: /HTTP 502/,
    wire: ({ status, headers, text }) => status === 502 && /html/.test(headers["content-type"]) && /<h1>/.test(text),
  },
  "no-cors": { client: "same", wire: ({ headers }) => !("access-control-allow-origin" in headers) },
  flaky: { client: /HTTP 503/, wire: ({ status }) => status === 503 },
  split: {
    client: "same",
    wire: ({ reads, events }) => reads.length === 2 * events.length && reads.some(({ bytes }) => !isUtf8(bytes)),
  },
  multiline: { client: "same", wire: ({ text }) => /^(data: .*\n){3,}\n/.test(text) },
  comments: { client: "same", wire: ({ text }) => /\n\n:.*\n\n/.test(text) && /^:.*\ndata: /m.test(text) },
  named: { client: "same", wire: ({ text }) => /^(event: message\ndata: .*\n\n)+$/.test(text) },
  chunks: {
    client: "same",
    on: "rich",
    wire: ({ events }) => {
      const order = ofType(events, "TOOL_CALL_CHUNK").map(({ toolCallId }) => toolCallId);
      const switches = order.filter((id, index) => id !== order[index - 1]);
      return switches.length === 3 && !/(TEXT_MESSAGE|TOOL_CALL)_(START|END)/.test(typesOf(events));
    },
  },
  triads: { client: "same", path: ANSWER, wire: ({ text }) => !/_CHUNK/.test(text) && /TEXT_MESSAGE_END/.test(text) },
  tiny: { client: "same", wire: ({ events }) => ofType(events, "TEXT_MESSAGE_CONTENT").length === [...TEXT].length },
  "empty-delta": { client: "same", wire: ({ events }) => events.some(({ delta }) => delta === "") },
  "no-args": {
    client: "same",
    on: "rich",
    wire: ({ events }) => new Set(ofType(events, "TOOL_CALL_ARGS").map(({ toolCallId }) => toolCallId)).size === 2,
  },
  "renamed-message": {
    client: "same",
    wire: ({ events }) => {
      const { id, content } = events.at(-2).messages.at(-1);
      return content === TEXT && id !== events[1].messageId;
    },
  },
  "null-fields": { client: "warns", wire: ({ events }) => events[1].parentMessageId === null },
  "duplicate-ids": {
    client: "RUN_FINISHED",
    wire: ({ events }) => events.at(-2).messages.filter(({ id }) => id === events[2].messageId).length === 2,
  },
  "unknown-event": { client: "warns", wire: ({ events }) => events[1].type === "MOCK_UNKNOWN_EVENT" },
  crlf: { client: /JSON/, wire: ({ text }) => /^(data: .*\r\n\r\n)+$/.test(text) },
  "bad-json": { client: /JSON/, wire: ({ text }) => text.match(/^data: .*[^}\n]$/gm).length === 1 },
  done: { client: /JSON/, wire: ({ text }) => /RUN_FINISHED.*\n\ndata: \[DONE\]\n\n$/.test(text) },
  "no-start": { client: /RUN_STARTED/, wire: ({ events }) => events[0].type === "TEXT_MESSAGE_START" },
  "after-end": { client: /already finished/, wire: ({ text }) => /RUN_FINISHED.*\n\n.*TEXT_MESSAGE_START/.test(text) },
  "open-step": {
    client: /steps are still active/,
    wire: ({ text }) => /STEP_STARTED/.test(text) && !/STEP_FIN/.test(text),
  },
  "mixed-chunks": {
    client: /already in progress/,
    wire: ({ text }) => /MESSAGE_START.*\n\n.*MESSAGE_CHUNK/.test(text),
  },
  "bad-patch": { client: "warns", wire: ({ events }) => events[2].delta[0].path === "/no/such/path" },
};

/** The schedule is in the timestamps, because the mock is seeded. */
async function onTheWire({ on = "plain", path = "/agent" }, trigger) {
  const { url } = await mockFor({ scenarios, speed: 1, seed: 1 });
  const q = `#${on} ${trigger}`;
  const reply = await raw(url + path, { body: { q, ...runInput(q) }, headers: { origin: "http://localhost:1" } });
  return {
    ...reply,
    get events() {
      return parseEvents(reply.text);
    },
  };
}

function holds(wire, reply) {
  try {
    return wire(reply);
  } catch {
    return false;
  }
}

async function inTheClient(prompt) {
  const agent = clientFor(`${(await mockFor({ scenarios })).url}/agent`, prompt);
  const run = await runClient(agent);
  const text = agent.messages.slice(1).flatMap(({ content }) => content || []);
  const calls = agent.messages.flatMap(({ toolCalls = [] }) =>
    toolCalls.map((call) => call.function.arguments || "{}"),
  );
  return { ...run, outcome: { text, calls, state: agent.state } };
}

test("every fault has a proof here, but pause, whose proof is with the journal's", () => {
  expect([...Object.keys(PROOFS), "pause"].sort()).toEqual(
    listFaults()
      .map(({ name }) => name)
      .sort(),
  );
});

describe.each(Object.entries(PROOFS))("#%s", (name, proof) => {
  const { typed = name, wire, client } = proof;

  test("shows on the wire", async () => {
    const reply = await onTheWire(proof, `#${typed}`);
    expect(wire(reply), reply.text).toBe(true);
    // The proofs of pace would hold for any run on a machine that is slow enough.
    if (name !== "wait" && name !== "burst") expect(holds(wire, await onTheWire(proof, ""))).toBe(false);
  });

  test(`in the client: ${client}`, async () => {
    const { error, warnings, events, outcome } = await inTheClient(`#rich #${typed}`);
    if (client instanceof RegExp) return expect(error?.message).toMatch(client);
    const goesOn = client === "same" || client === "warns";
    expect([error, events.at(-1).type]).toEqual([undefined, goesOn ? "RUN_FINISHED" : client]);
    expect(warnings.length > 0, `${warnings}`).toBe(client === "warns");
    if (goesOn) expect(outcome).toEqual((await inTheClient("#rich")).outcome);
  });
});
