import fc from "fast-check";
import { expect, test } from "vitest";
import { runClient } from "../support/client.js";
import { ask, mockFor } from "../support/mock.js";
import {
  call,
  clientReading,
  custom,
  errorsOf,
  FINISH,
  findingsIn,
  interrupted,
  START,
  say,
  sse,
  step,
} from "./streams.js";

const RUNS = 400;
const owned = (subagentRunId, events) => events.map((event) => ({ ...event, subagentRunId }));

/** Legal pieces of a run, each with ids of its own. */
const PIECES = [
  (id) => say(id, "Hello", " there"),
  (id) =>
    [{ messageId: id, role: "assistant", delta: "a" }, { delta: "b" }].map((chunk) => ({
      type: "TEXT_MESSAGE_CHUNK",
      ...chunk,
    })),
  (id) => call(id, "search", { q: 1 }, { hits: 0 }),
  (id) => [
    ...say(id, "Looking"),
    { type: "TOOL_CALL_CHUNK", toolCallId: `c${id}`, toolCallName: "look", parentMessageId: id },
    { type: "TOOL_CALL_CHUNK", delta: "{}" },
  ],
  (id) => step(id),
  (id) => [
    custom(id, { any: null }),
    { type: "RAW", event: {}, source: id, rawEvent: {}, metadata: { a: 1 }, timestamp: 5 },
  ],
  (messageId) =>
    [
      { type: "REASONING_START" },
      { type: "REASONING_MESSAGE_START", role: "reasoning" },
      { type: "REASONING_MESSAGE_CONTENT", delta: "Hm" },
      { type: "REASONING_MESSAGE_END" },
      { type: "REASONING_END" },
    ].map((event) => ({ ...event, messageId })),
  (id) => [
    { type: "REASONING_MESSAGE_CHUNK", messageId: id, delta: "Hm" },
    { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: id, encryptedValue: "x" },
  ],
  () =>
    ["START", "TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END", "END"].map((name) => ({
      type: `THINKING_${name}`,
      delta: "x",
    })),
  () => [
    { type: "STATE_SNAPSHOT", snapshot: { list: [] } },
    { type: "STATE_DELTA", delta: [{ op: "add", path: "/list/0", value: 1 }] },
    { type: "STATE_DELTA", delta: [{ op: "remove", path: "/list/0" }] },
  ],
  (messageId) => [
    { type: "ACTIVITY_SNAPSHOT", messageId, activityType: "plan", content: { done: 0 }, replace: true },
    { type: "ACTIVITY_DELTA", messageId, activityType: "plan", patch: [{ op: "replace", path: "/done", value: 1 }] },
  ],
  (id) => [
    { type: "SUBAGENT_STARTED", subagentRunId: id, name: "helper", description: "Helps" },
    ...owned(id, [...say(`m${id}`, "Hi"), ...step("work"), ...call(`c${id}`, "dig", {})]),
    ...owned(id, [{ type: "TEXT_MESSAGE_CHUNK", messageId: `k${id}`, delta: "x" }]),
    { type: "SUBAGENT_FINISHED", subagentRunId: id, result: 1, outcome: { type: "success" } },
  ],
  (id) => [
    {
      type: "MESSAGES_SNAPSHOT",
      messages: [
        {
          id: `u${id}`,
          role: "user",
          content: [{ type: "image", source: { type: "url", value: "a.png" }, metadata: {} }],
        },
        {
          id,
          role: "assistant",
          name: "a",
          toolCalls: [{ id: `c${id}`, type: "function", function: { name: "f", arguments: "" } }],
        },
      ],
    },
  ],
];
const OPENINGS = [
  START,
  {
    ...START,
    parentRunId: "p",
    input: {
      threadId: "t",
      runId: "r",
      messages: [],
      state: {},
      forwardedProps: {},
      tools: [{ name: "f", description: "", parameters: {} }],
    },
  },
];
const ENDINGS = [
  FINISH,
  interrupted("wait"),
  {
    ...FINISH,
    result: 1,
    outcome: { type: "success", pendingToolCallIds: ["c"] },
    usage: [{ provider: "p", inputTokens: 1, reasoningTokens: 1 }],
  },
  { type: "RUN_ERROR", message: "No", code: "X" },
];

const legal = fc
  .array(
    fc.tuple(
      fc.constantFrom(...OPENINGS),
      fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }),
      fc.constantFrom(...ENDINGS),
    ),
    { minLength: 1, maxLength: 2 },
  )
  .map((runs) =>
    runs.flatMap(([first, pieces, last], r) => [first, ...pieces.flatMap((piece, p) => piece(`i${r}${p}`)), last]),
  );

const placesIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [
    [value, key],
    ...(inner && typeof inner === "object" ? placesIn(inner) : []),
  ]);
const JUNK = [
  undefined,
  null,
  7,
  1.5,
  "",
  "other",
  "i00",
  "i01",
  true,
  [],
  {},
  "TEXT_MESSAGE_CHUNK",
  "RUN_ERROR",
  "STEP_FINISHED",
];
const OPTIONAL = ["subagentRunId", "timestamp", "metadata", "rawEvent", "name", "role", "parentMessageId", "surplus"];

const CHANGES = {
  dropped: (events, at) => events.toSpliced(at, 1),
  repeated: (events, at, to) => events.toSpliced(to % 2 ? at : to % (events.length + 1), 0, events[at]),
  moved: (events, at, to) => events.toSpliced(at, 1).toSpliced(to % events.length, 0, events[at]),
  damaged(events, at, which, junk) {
    const event = structuredClone(events[at]);
    const places = placesIn(event);
    const [holder, key] = places[which % places.length];
    holder[key] = junk;
    return events.with(at, event);
  },
  "given another field": (events, at, which, junk) =>
    events.with(at, { ...events[at], [OPTIONAL[which % OPTIONAL.length]]: junk }),
  "cut short": (events, at, length) => events.with(at, JSON.stringify(events[at]).slice(0, length % 40)),
};

async function verdicts(events) {
  const text = sse(events);
  const { error, warnings, events: seen } = await runClient(clientReading(text));
  return { error, warnings, seen, errors: errorsOf(await findingsIn(text)) };
}

test("check and the reference client both pass legal streams", async () => {
  const passes = async (events) => {
    expect(await verdicts(events)).toMatchObject({ error: undefined, errors: [] });
  };
  await fc.assert(fc.asyncProperty(legal, passes), { seed: 1, numRuns: 200 });
});

test.each(Object.keys(CHANGES))(
  "with one event %s, check finds an error when the client rejects, and otherwise only for its extra rules",
  async (name) => {
    let rejected = 0;
    const index = fc.noBias(fc.nat(9999));
    const property = fc.asyncProperty(
      legal,
      index,
      index,
      fc.constantFrom(...JUNK),
      async (events, at, other, junk) => {
        const { error, warnings, seen, errors } = await verdicts(
          CHANGES[name](events, at % events.length, other, junk),
        );
        if (error) {
          rejected++;
          expect(
            errors.filter(({ rule }) => !/^(no-terminal|no-events|patch)$/.test(rule)),
            String(error),
          ).not.toEqual([]);
          return;
        }
        // Each extra rule is held to what the client saw.
        const extra = {
          "no-events": seen.length === 0,
          "no-terminal": seen.length > 0 && !/^RUN_(FINISHED|ERROR)$/.test(seen.at(-1).type),
          patch: warnings.some((warning) => /Failed to apply/.test(warning)),
        };
        expect(errors.filter(({ rule }) => !extra[rule])).toEqual([]);
        if (extra["no-events"] || extra["no-terminal"]) expect(errors).not.toEqual([]);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: RUNS });
    expect(rejected).toBeGreaterThan(RUNS / 10);
  },
);

test("what the mock itself sends has no finding", async () => {
  expect(await findingsIn(sse(await ask(await mockFor(), "#sampler")))).toEqual([]);
});
