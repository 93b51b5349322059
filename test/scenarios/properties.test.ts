import fc from "fast-check";
import { expect, test } from "vitest";
import { characters, words } from "../../src/core/text/deltas.js";
import { SEED } from "../support/seed.js";

const awkward = fc.constantFrom(
  "👩‍👩‍👧‍👦",
  "🇵🇹",
  "e\u0301",
  " \u0301",
  "\r\n",
  " ",
  "\n",
  "天气",
  "สวัสดี",
  "1️⃣",
  "x".repeat(30),
  "👍🏽",
);
const anyText = fc.string({
  unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 3 })),
  maxLength: 200,
  size: "max",
});

test.each([words, characters])("%o join back to the exact text, and never split a character", (split) => {
  fc.assert(
    fc.property(anyText, (whole) => {
      const deltas = [...split(whole)];
      expect(deltas.join("")).toBe(whole);
      const starts = new Set(Array.from(new Intl.Segmenter().segment(whole), ({ index }) => index));
      let offset = 0;
      for (const delta of deltas) {
        expect(delta !== "" && starts.has(offset), JSON.stringify(delta)).toBe(true);
        offset += delta.length;
      }
    }),
    { seed: SEED, numRuns: 150 },
  );
});
