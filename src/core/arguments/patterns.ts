// A request's regular expression could backtrack for hours, so `RegExp` is only ever given one character of it.
import { show } from "../text/messages.js";
import { type Job, spend } from "./job.js";

/** Alternatives, each a row of terms. */
export type Pattern = Term[][];

interface Term {
  source: string;
  /** A group, or else one character or anchor. */
  body: Pattern | RegExp;
  least: number;
  most: number;
}

const LONGEST = 2000;
const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\((?:\?(?:<?[=!]|:|<\w+>))?|(?:[*+?]|\{\d+,?\d*\})\??|./gsu;
const LOOKAROUND = /^\(\?<?[=!]/;
const PLAIN = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];

function parse(tokens: string[], flags: string): Pattern {
  let terms: Term[] = [];
  const pattern = [terms];
  for (let source = tokens.shift(); source && source !== ")"; source = tokens.shift()) {
    const last = terms.at(-1);
    if (/^\\[1-9k]/.test(source)) throw new Error("A back reference needs backtracking.");
    if (source === "|") {
      terms = [];
      pattern.push(terms);
    } else if (last && /^([*+?]|\{\d)/.test(source)) {
      const [least = source[0] === "+" ? 1 : 0, most] = source.match(/\d+/g)?.map(Number) ?? [];
      last.least = least;
      last.most = most ?? (/[*+,]/.test(source) ? Infinity : source[0] === "?" ? 1 : least);
    } else {
      const body = source[0] === "(" ? parse(tokens, flags) : new RegExp(source, flags);
      terms.push({ source, body, least: 1, most: 1 });
    }
  }
  return pattern;
}

function patternOf(source: string, job: Job): Pattern | undefined {
  if (job.patterns.has(source)) return job.patterns.get(source);
  let pattern: Pattern | undefined;
  // JSON Schema asks for the Unicode flag, but that refuses escapes such as `\-` which zod writes.
  for (const flags of source.length <= LONGEST ? ["uy", "y"] : []) {
    try {
      // A Unicode property is slow to compile.
      if (pattern || !spend(job, source.length * (/\\p/i.test(source) ? 50 : 5))) break;
      pattern = parse(source.match(TOKEN) ?? [], new RegExp(source, flags).flags);
    } catch {}
  }
  if (!pattern) job.warnings.add(`The pattern ${show(source)} is invalid or too complex, so it is ignored.`);
  job.patterns.set(source, pattern);
  return pattern;
}

function endOf(character: RegExp, text: string, start: number): number[] {
  character.lastIndex = start;
  return character.test(text) ? [character.lastIndex] : [];
}

export function matches(source: string, text: string, job: Job): boolean {
  const pattern = patternOf(source, job);
  if (!pattern || !spend(job, text.length / 20)) return true;
  const known = job.verdicts.get(pattern) ?? new Map<string, boolean>();
  const verdict = known.get(text) ?? isMatch(pattern, text, job);
  job.verdicts.set(pattern, known.set(text, verdict));
  return verdict;
}

/** All ways through the pattern are followed at once, so none is tried twice. */
function isMatch(pattern: Pattern, text: string, job: Job): boolean {
  const everywhere = Array.from({ length: text.length + 1 }, (_, index) => index);

  const once = ({ source, body }: Term, starts: number[]): number[] => {
    if (!spend(job, 1 + starts.length / 5)) return [];
    if (body instanceof RegExp) return starts.flatMap((start) => endOf(body, text, start));
    if (!LOOKAROUND.test(source)) return ends(body, starts);
    const isFound = (at: number): boolean =>
      source.includes("<") ? ends(body, everywhere).includes(at) : ends(body, [at]).length > 0;
    return starts.filter((at) => isFound(at) === source.endsWith("="));
  };
  const repeated = (starts: number[], term: Term): number[] => {
    const reached = new Set<number>();
    let next = starts;
    for (let count = 0; next.length > 0; count++) {
      if (count >= term.least) next = next.filter((at) => !reached.has(at) && reached.add(at));
      next = count < term.most ? once(term, next) : [];
    }
    return [...reached];
  };
  const ends = (group: Pattern, starts: number[]): number[] => [
    ...new Set(group.flatMap((terms) => (spend(job, terms.length / 10) ? terms.reduce(repeated, starts) : []))),
  ];
  return ends(pattern, everywhere).length > 0;
}

/** A text made from a pattern, with up to `extra` repeats beyond the fewest. Lookarounds are left to chance. */
export function textFor(source: string, extra: number, job: Job): string {
  let left = extra;
  const pick = <T>(items: T[]): T | undefined => items[Math.floor(job.random() * items.length)];
  const character = (source: string, body: RegExp): string => {
    const allowed = (characters: string[]): string[] =>
      characters.filter((one) => endOf(body, one, 0)[0] === one.length);
    const codes = source.match(/(?<=\\[ux]\{?)[\da-f]{2,5}/gi) ?? [];
    const named = codes.map((code) => String.fromCodePoint(Number.parseInt(code, 16)));
    spend(job, 3 + source.length / 10);
    return pick(allowed([...PLAIN, ...named])) ?? allowed([...source, ..." -.!\n\t😀"])[0] ?? "";
  };
  const write = (group: Pattern): string => {
    let text = "";
    for (const { source, body, least, most } of pick(group) ?? []) {
      if (!spend(job)) break;
      if (LOOKAROUND.test(source)) continue;
      const more = Math.min(most - least, left);
      left -= more;
      for (let count = 0; count < least + more && spend(job); count++) {
        text += body instanceof RegExp ? character(source, body) : write(body);
      }
    }
    return text;
  };
  return write(patternOf(source, job) ?? []);
}
