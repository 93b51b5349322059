import type { Job, Place } from "./job.js";
import { numbersAt, type Schema } from "./schema.js";
import { numbersFor, wordsOf } from "./topics.js";
import WORDS from "./words.json" with { type: "json" };

const LARGE = 1_234_567_890;

/** Numbers to try: the most fitting, and then those on either side of it. */
export function* numbers(parts: Schema[], place: Place, job: Job, isWhole: boolean): Generator<number> {
  // zod bounds every integer by the safe range, which says nothing about the UI.
  const bounds = (...keys: string[]): number[] =>
    numbersAt(parts, ...keys).filter((bound) => Math.abs(bound) !== Number.MAX_SAFE_INTEGER);
  const low = Math.max(...bounds("minimum", "exclusiveMinimum"));
  const high = Math.min(...bounds("maximum", "exclusiveMaximum"));
  const samples = numbersFor(parts, place) ?? WORDS.otherNumbers;
  // A `minPrice` must not exceed the `maxPrice` beside it.
  const [first] = wordsOf(place.path.at(-1));
  const end = first === "min" || first === "max" ? Math[first](...samples) : undefined;
  let wanted = end ?? samples[place.row % samples.length] ?? 0;
  const isSpread = Number.isFinite(high - low);

  if (job.size === "extreme") {
    const isLow = Number.isFinite(low) && place.row % 2 === 1;
    wanted = isLow ? low : Number.isFinite(high) ? high : Math.max(low, LARGE);
  } else if (wanted < low || wanted > high) {
    const inside = Number.isFinite(low) ? low + Math.abs(wanted) : high - Math.abs(wanted);
    wanted = isSpread ? low + ((high - low) * (1 + Math.floor(job.random() * 9))) / 10 : inside;
  }

  const multiples = numbersAt(parts, "multipleOf").filter((step) => step > 0);
  const step = Math.max(...multiples, isWhole ? 1 : 0) || Math.min(1, (high - low) / 100 || 1);
  const start = multiples.length > 0 || isWhole ? Math.round(wanted / step) : wanted / step;
  for (let offset = 0; offset < 200; offset++) {
    for (const exact of [(start + offset) * step, (start - offset) * step]) {
      // Floating point would turn 0.3 into 0.30000000000000004.
      if (Number.isFinite(exact)) yield Number.isInteger(exact) ? exact + 0 : Number(exact.toPrecision(14));
    }
  }
  if (Number.isFinite(low)) yield low;
}
