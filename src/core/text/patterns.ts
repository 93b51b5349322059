/** Keywords, triggers and patterns see this many characters of a text. */
export const LONGEST_MATCHED = 500_000;

/** The milliseconds after which a pattern is given up. */
const TIME_LIMIT = 300;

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

export function patternTrier(timeLimit?: TimeLimit): TryPatterns {
  return (patterns, text) => {
    const head = text.slice(0, LONGEST_MATCHED);
    const outcomes: PatternOutcome[] = [];
    const tryTheRest = (): void => {
      for (const pattern of patterns.slice(outcomes.length)) outcomes.push(pattern.exec(head));
    };
    // The patterns share one call, because setting a limit costs far more than a usual pattern does.
    while (outcomes.length < patterns.length) {
      if (!timeLimit) tryTheRest();
      else if (!timeLimit(tryTheRest, TIME_LIMIT)) outcomes.push(TOO_SLOW);
    }
    return outcomes;
  };
}
