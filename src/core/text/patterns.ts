/** Keywords, triggers and patterns see this many characters of a text. */
export const LONGEST_MATCHED = 500_000;

/** Milliseconds. Each pattern that runs out of time halves it for the next, so all together stay under a second. */
const FIRST_LIMIT = 300;
const LEAST_LIMIT = 5;

/** Runs `work`, and says whether it ended in time. Only Node can stop a regular expression, so a browser has none. */
export type TimeLimit = (work: () => void, milliseconds: number) => boolean;

export const TOO_SLOW = "too slow";
export type PatternOutcome = RegExpExecArray | null | typeof TOO_SLOW;

/** Tries each pattern on a text. */
export type TryPatterns = (patterns: RegExp[], text: string) => PatternOutcome[];

export const SLOW_PATTERN_ADVICE = "Simplify it: avoid a repeat inside a repeat, and a .* at its start.";

/** Case is ignored. Unicode mode is tried first, but it refuses escapes such as `\-` that people do write. */
export function compilePattern(source: string): RegExp | undefined {
  // It may be written as in JavaScript: /order \d+/i
  const [, inner = source, own = ""] = /^\/(.+)\/([gimsuv]*)$/s.exec(source) ?? [];
  for (const flags of own.includes("v") ? ["i"] : ["iu", "i"]) {
    try {
      return new RegExp(inner, flags + own.replace(/[giu]/g, ""));
    } catch {}
  }
  return undefined;
}

/** Tries patterns for one request. */
export function patternTrier(timeLimit?: TimeLimit): TryPatterns {
  let limit = FIRST_LIMIT;
  return (patterns, text) => {
    const head = text.slice(0, LONGEST_MATCHED);
    if (!timeLimit) return patterns.map((pattern) => pattern.exec(head));
    const outcomes: PatternOutcome[] = [];
    // The patterns share one call, because setting a limit costs far more than a usual pattern does.
    const tryTheRest = (): void => {
      for (const pattern of patterns.slice(outcomes.length)) outcomes.push(pattern.exec(head));
    };
    while (outcomes.length < patterns.length && !timeLimit(tryTheRest, limit)) {
      if (outcomes.length < patterns.length) outcomes.push(TOO_SLOW);
      limit = Math.max(LEAST_LIMIT, Math.floor(limit / 2));
    }
    return outcomes;
  };
}
