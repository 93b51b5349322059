import { afterAll, expect } from "vitest";

// Any warning from Node, such as a deprecation or a leak of listeners, fails the test file that caused it.
const warnings = [];
const collect = (warning) => warnings.push(warning.stack);
process.on("warning", collect);

afterAll(() => {
  process.off("warning", collect);
  expect(warnings).toEqual([]);
});
