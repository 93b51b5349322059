/** Keywords, triggers and patterns see this many characters of a text. */
export const LONGEST_MATCHED = 500_000;

/** Milliseconds. Each pattern that runs out of time halves it for the next, so all together stay under a second. */
const FIRST_LIMIT = 300;
const LEAST_LIMIT = 5;
/** For a pattern that has run out of time before, so that many requests do not each wait for it. */
const LIMIT_AGAIN = 15;

/** Runs `work`, and says whether it ended in time. Only Node can stop a regular expression, so a browser has none. */
export type TimeLimit = (work: () => void, milliseconds: number) => boolean;

export const TOO_SLOW = "too slow";
export type PatternOutcome = RegExpExecArray | null | typeof TOO_SLOW;

/** Tries each pattern on a text. */
export type TryPatterns = (patterns: RegExp[], text: string) => PatternOutcome[];

export const SLOW_PATTERN_ADVICE = "Simplify it: avoid a repeat inside a repeat, and a .* at its start.";

/** Such as /order \d+/i. */
const AS_IN_JAVASCRIPT = /^\/(.+)\/([gimsuv]*)$/s;

/** Case is ignored. Unicode mode is tried first, but it refuses escapes such as `\-` that people do write. */
export function compilePattern(source: string): RegExp | undefined {
  const [, inner = source, own = ""] = AS_IN_JAVASCRIPT.exec(source) ?? [];
  for (const flags of own.includes("v") ? ["i"] : ["iu", "i"]) {
    try {
      return new RegExp(inner, flags + own.replace(/[giu]/g, ""));
    } catch {}
  }
  return undefined;
}

/** As JavaScript writes it, whether or not its author did. */
export function showPattern(source: string): string {
  return AS_IN_JAVASCRIPT.test(source) ? source : `/${source}/`;
}

/** For each pattern that has run out of time, the length of the shortest text on which it did. */
const slowFrom = new WeakMap<RegExp, number>();

/** Tries patterns for one request. */
export function patternTrier(timeLimit?: TimeLimit): TryPatterns {
  let limit = FIRST_LIMIT;
  return (patterns, text) => {
    const head = text.slice(0, LONGEST_MATCHED);
    if (!timeLimit) return patterns.map((pattern) => pattern.exec(head));
    const outcomes = new Map<RegExp, PatternOutcome>();
    const tryOne = (pattern: RegExp): void => void outcomes.set(pattern, pattern.exec(head));
    const untried = (): RegExp[] => patterns.filter((pattern) => !outcomes.has(pattern));
    for (const pattern of patterns.filter((one) => head.length >= (slowFrom.get(one) ?? Infinity))) {
      if (!timeLimit(() => tryOne(pattern), Math.min(limit, LIMIT_AGAIN))) outcomes.set(pattern, TOO_SLOW);
    }
    // The others share one call, because setting a limit costs far more than a usual pattern does.
    for (let rest = untried(); rest.length > 0 && !timeLimit(() => rest.forEach(tryOne), limit); rest = untried()) {
      const [slow] = untried();
      if (!slow) break;
      outcomes.set(slow, TOO_SLOW);
      slowFrom.set(slow, head.length);
      limit = Math.max(LEAST_LIMIT, Math.floor(limit / 2));
    }
    return patterns.map((pattern) => outcomes.get(pattern) ?? null);
  };
}
