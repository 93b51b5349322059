import fc from "fast-check";
import { expect, test } from "vitest";
import { stamped } from "../../src/core/stream/frames.js";
import { SEED } from "../support/seed.js";

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom('"', "\\", "}", ",", "\n", "\u2028", "\ud83d", "$&") }),
);
const value = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined));
const name = fc.oneof(fc.constantFrom("delta", "timestamp", "messageId", "0", "__proto__", "toJSON"), text);
const event = fc
  .tuple(fc.array(fc.tuple(name, value), { maxLength: 3 }), fc.array(fc.tuple(name, value), { maxLength: 3 }))
  .map(([before, after]) => Object.fromEntries([...before, ["type", "CUSTOM"], ...after]));
const time = fc.oneof(fc.constant(0), fc.maxSafeInteger(), fc.double({ noNaN: true, noDefaultInfinity: true }));

/** The event with its text delta and then its time moved to the end, unless it has a time of its own. */
function withTime(event, now) {
  const { timestamp, ...rest } = event;
  if (timestamp !== undefined) return event;
  return { ...rest, timestamp: now };
}

test("a stamped event is byte for byte what JSON.stringify gives", () => {
  fc.assert(
    fc.property(event, time, (event, now) => {
      const before = JSON.stringify(event);
      expect(stamped(event, now)).toBe(JSON.stringify(withTime(event, now)));
      expect(JSON.stringify(event)).toBe(before);
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

test("a frame keeps its closing brace when the clock is at zero", () => {
  expect(stamped({ type: "TEXT_MESSAGE_CONTENT", delta: "Hi", messageId: "m" }, 0)).toBe(
    '{"type":"TEXT_MESSAGE_CONTENT","delta":"Hi","messageId":"m","timestamp":0}',
  );
});
