import { expect, test } from "vitest";
import { keyOf, variationOf } from "../../src/features/audit/comparing/compare.js";
import { newMarkers, paragraphs, shortAnswer } from "../../src/features/audit/driver/answers.js";

const text = (value, slot = "/0") => ({ kind: "text", value, slot, style: "grey", live: false, heading: false });

test.each([
  [["k3x9ab", "7pq2zz"], "abcdef", "noise"],
  [["k3x9ab", "7pq2zz"], "m4n5op", "noise"],
  [["abcdef", "ghijkl"], "m4n5op", "noise"],
  [["k3x9ab", "7pq2zz"], "Failed", undefined],
  [["120", "348"], "500", undefined],
])("where healthy answers had %j, %j is %s", ([one, other], value, verdict) => {
  expect(variationOf([[], []], [[text(one)], [text(other)]])(text(value, "/1"))).toBe(verdict);
});

test.each([
  "Error",
  "error",
  "failed",
  "Retry",
  "stopped",
  "No answer",
  "incomplete",
  "cut short",
  "lost",
  "offline",
  "!",
])("%j is not taken for the audit's own text", (words) => expect(keyOf(text(words))).not.toBe(""));

test("the audit's own text is no sign, whole or in pieces", () => {
  const own = `${shortAnswer(newMarkers())} ${paragraphs(2)}`;
  expect([own, ...own.match(/.{1,7}/gu)].map((piece) => keyOf(text(piece))).join("")).toBe("");
});
