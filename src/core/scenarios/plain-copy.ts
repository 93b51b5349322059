import { fieldError, type Path, type Problem } from "../data/problem.js";
import { showPath } from "../data/validation.js";

const STEP = String.raw`steps\[\d+\](\.(steps|then|else)\[\d+\])*`;
const CONDITION = new RegExp(String.raw`^(when|${STEP})\.if$`);
const PATTERN = new RegExp(String.raw`^(when\.pattern|(when|${STEP})\.if\..*\.\$matches)$`);

/** Kinds are read by their tag, because a test runner may have another realm's classes. */
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

/**
 * A definition as a file would hold it. A condition may stay a function, and a pattern's RegExp becomes its text.
 * Anything else that JSON would lose is added to `errors`.
 */
export function plainCopy(root: unknown, errors: Problem[]): unknown {
  const around = new Set<unknown>();
  function copy(given: unknown, path: Path): unknown {
    const value: unknown = typeof Object(given).toJSON === "function" ? Object(given).toJSON() : given;
    if (value == null || ["string", "number", "boolean"].includes(typeof value)) return value;
    const refuse = (what: string, fix: string): undefined =>
      void errors.push(
        fieldError(path, `${showPath(path) || "the scenario"} must hold only JSON values, but is ${what}. ${fix}`),
      );
    const tag = tagOf(value);
    if (typeof value === "function") {
      return CONDITION.test(showPath(path)) ? value : refuse("a function", 'Only "respond" and "if" may be functions.');
    }
    if (tag === "RegExp") {
      if (PATTERN.test(showPath(path))) return String(value).replace(/[dy](?=[a-z]*$)/g, "");
      return refuse("a RegExp", 'Only "when.pattern" and "$matches" may be one.');
    }
    if (typeof value !== "object" || /^(Weak)?(Map|Set)$|^Promise$/.test(tag))
      return refuse(`a ${tag}`, "Give a plain value.");
    if (around.has(value)) return refuse("circular", "Give a copy that does not hold itself.");
    around.add(value);
    const copied = Array.isArray(value)
      ? Array.from(value, (item, index) => copy(item, [...path, index]) ?? null)
      : Object.fromEntries(
          Object.entries(value).flatMap(([key, item]) =>
            item === undefined ? [] : [[key, copy(item, [...path, key])]],
          ),
        );
    around.delete(value);
    return copied;
  }
  return copy(root, []) ?? null;
}
