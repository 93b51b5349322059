import { expect, test } from "vitest";
import { variationOf } from "../../src/features/audit/comparing/compare.js";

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
