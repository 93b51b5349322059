import * as z from "zod";
import { LongInteger } from "../data/exact-json.js";
import { isRecord } from "../data/json.js";
import { fold } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";
import { compilePattern, LONGEST_MATCHED, SLOW_PATTERN_ADVICE, TOO_SLOW, type TryPatterns } from "../text/patterns.js";
import type { Filler } from "./placeholders.js";
import { REQUEST_PREFIX, readValue, type ScenarioValues, VALUE_NAMES } from "./values.js";

/** Each named value must equal the one given, or pass `$matches`, `$contains`, `$exists`, `$not`, `$gt` and `$lt`. */
export type ValueTests = Record<string, unknown>;

/** In code, it may be a function. */
export type Condition = ValueTests | ((values: ScenarioValues) => unknown);

/** What testing a condition needs besides the values. */
export interface Tester {
  fill: Filler;
  tryPatterns: TryPatterns;
  warn?(message: string): void;
  /** Set when the body is a form, whose values are all text. */
  isBodyText?: boolean;
}

interface Subject extends Tester {
  value: unknown;
  /** The value came from a URL or from typing, where 2 and "2" are the same. */
  isText: boolean;
}

interface Operator {
  operand: z.ZodType;
  /** Completes "must be …". */
  expected: string;
  passes(operand: unknown, subject: Subject): boolean;
}

const numberOf = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "") ? Number(value) : Number.NaN;

const comparison = (compare: (value: number, bound: number) => boolean): Operator => ({
  operand: z.union([z.number(), z.string().regex(/^(\{\{.+\}\}|-?[\d.]+)$/)]),
  expected: "a number",
  passes: (bound, { value, fill }) => compare(numberOf(value), numberOf(fill.json(bound))),
});

const OPERATORS: Record<string, Operator> = {
  $matches: {
    operand: z.union([z.string().refine((source) => compilePattern(source) !== undefined), z.number()]),
    expected: "a valid regular expression",
    passes(source, { value, tryPatterns, warn }) {
      // The pattern is never filled, so that nothing a user types can become part of one.
      const pattern = compilePattern(String(source));
      if (!pattern || value == null) return false;
      const [found] = tryPatterns([pattern], typeof value === "string" ? value : JSON.stringify(value));
      if (found === TOO_SLOW) warn?.(`$matches ${show(source)} took too long, and fails. ${SLOW_PATTERN_ADVICE}`);
      return Array.isArray(found);
    },
  },
  $contains: {
    operand: z.unknown(),
    expected: "a value",
    passes(part, { value, fill }) {
      const wanted = fill.json(part);
      if (Array.isArray(value)) return value.some((item) => equal(item, wanted));
      return typeof value === "string" && fold(value.slice(0, LONGEST_MATCHED)).includes(fold(String(wanted)));
    },
  },
  $exists: {
    operand: z.boolean(),
    expected: "true or false",
    passes: (wanted, { value }) => (value != null) === wanted,
  },
  $not: { operand: z.unknown(), expected: "a value or a test", passes: (test, subject) => !passes(test, subject) },
  $gt: comparison((value, bound) => value > bound),
  $lt: comparison((value, bound) => value < bound),
};

/** JSON Schema's own keys are data, which a condition may compare. */
const isOperatorName = (key: string): boolean => key.startsWith("$") && !/^\$(ref|schema|id|defs)$/.test(key);

function operatorsOf(test: unknown): [string, unknown][] | undefined {
  return isRecord(test) && Object.keys(test).some(isOperatorName) ? Object.entries(test) : undefined;
}

function passes(test: unknown, subject: Subject): boolean {
  const operators = operatorsOf(test);
  if (operators) return operators.every(([name, operand]) => OPERATORS[name]?.passes(operand, subject));
  const wanted = subject.fill.json(test);
  if (!subject.isText || typeof wanted === "object") return equal(subject.value ?? null, wanted);
  // A parameter that is given more than once is a list, which passes if one of its values does.
  return [subject.value].flat().includes(String(wanted));
}

/** Whether every named value passes its test. A missing value equals null. */
export function holds(tests: ValueTests, values: object, tester: Tester): boolean {
  return Object.entries(tests).every(([name, test]) => {
    const read = readValue(name, values);
    const value = read instanceof LongInteger ? String(read) : read;
    const isTyped =
      /^((match|answers|headers|query|params)\.|agent$)/.test(name) || (tester.isBodyText && /^body\./.test(name));
    const isText = read instanceof LongInteger || (!!isTyped && (typeof value === "string" || Array.isArray(value)));
    return passes(test, { ...tester, value, isText });
  });
}

/** The same for a scenario, whose condition may be a function. What that throws is passed on. */
export function scenarioHolds(condition: Condition, values: ScenarioValues, tester: Tester): boolean {
  if (typeof condition !== "function") return holds(condition, values, tester);
  const outcome = condition(values);
  if (typeof Object(outcome).then !== "function") return Boolean(outcome);
  Promise.resolve(outcome).catch(() => {});
  throw new TypeError('"if" returned a promise. Make it synchronous, or decide in "respond".');
}

function equal(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => equal(Reflect.get(a, key), Reflect.get(b, key)));
}

function unknownName(what: string, name: string, known: string[], path: string[]): z.core.$ZodRawIssue {
  const hint = didYouMean(name, known) || ` The ${what}s are: ${known.join(", ")}.`;
  return { code: "unrecognized_keys", keys: [], input: {}, path, message: `unknown ${what} ${show(name)}.${hint}` };
}

function issuesOf(test: unknown, path: string[]): z.core.$ZodRawIssue[] {
  return (operatorsOf(test) ?? []).flatMap(([name, input]): z.core.$ZodRawIssue[] => {
    const operator = Object.hasOwn(OPERATORS, name) ? OPERATORS[name] : undefined;
    if (!operator) return [unknownName("operator", name, Object.keys(OPERATORS), [...path, name])];
    if (name === "$not") return issuesOf(input, [...path, name]);
    if (operator.operand.safeParse(input).success) return [];
    return [{ code: "custom", input, path: [...path, name], message: operator.expected }];
  });
}

/** The schema of a condition on the values with these names. */
export function conditionSchema<T extends Condition = ValueTests>(names: string[], mayBeCode = false): z.ZodType<T> {
  return z
    .custom<T>()
    .check(({ value, issues }) => {
      if (mayBeCode && typeof value === "function") return;
      if (!isRecord(value)) return void issues.push({ code: "custom", input: value, message: "an object" });
      for (const [name, test] of Object.entries(value)) {
        const [root = ""] = name.replace(REQUEST_PREFIX, "").split(".");
        if (!names.includes(root)) issues.push(unknownName("value", root, names, [name]));
        issues.push(...issuesOf(test, [name]));
      }
    })
    .meta({ type: "object" });
}

export const Condition = conditionSchema<Condition>(VALUE_NAMES, true);
