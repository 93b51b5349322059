import { test } from "vitest";
import { mockFor } from "../support/mock.js";
import { expectPinned } from "./pins.js";

const responses = new URL("responses", import.meta.url);

test.each([
  ["scenarios", {}],
  ["faults", {}],
  ["resumes", {}],
  ["files", { responses }],
  ["paced", { responses, speed: 10 }],
])("the cases in pins/%s.jsonl give the released bytes", async (name, options) => {
  await expectPinned(await mockFor({ seed: 7, ...options }), name);
});
