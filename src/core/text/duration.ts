import * as z from "zod";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const FORM = /^(\d+(?:\.\d+)?|\.\d+) ?(ms|s|m|min|h)?$/i;
const LONGEST = 24 * 3_600_000;
const EXPECTED = "a duration such as 300ms, 5s or 2m, of at most 24h";

/** Milliseconds, or NaN. A bare number counts as milliseconds. */
export function milliseconds(duration: string | number): number {
  if (typeof duration === "number") return duration;
  const [, amount, unit = "ms"] = FORM.exec(duration) ?? [];
  return Number(amount) * (UNITS[unit.toLowerCase()] ?? Number.NaN);
}

export const Duration = z
  .union([z.string(), z.number()], EXPECTED)
  .refine((duration) => milliseconds(duration) >= 0 && milliseconds(duration) <= LONGEST, EXPECTED);
