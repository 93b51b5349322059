import {
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { MAX_DEPTH } from "../routes/body.js";
import { fileError, type Problem } from "./problem.js";
import type { Path } from "./validation.js";
import { reasonOf } from "./validation.js";

/** A YAML or JSON text that was read, and can say where each of its values is. */
export interface Located {
  /** Undefined when there is an error. */
  value: unknown;
  problems: Problem[];
  problemAt(path: Path, message: string): Problem;
}

/** How much larger than its text a document may grow through aliases. */
const ALIAS_ALLOWANCE = 1_000_000;

export function readYaml(file: string, text: string, isTrigger?: (name: string) => boolean): Located {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const at = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { severity: "error", file, line: line || 1, column: col, message };
  };
  const problems = document.errors.map(({ pos, message, code }) => at(pos[0], `${message}. ${FIXES[code] ?? QUOTE}`));
  visit(document, {
    Pair(_, { key, value }) {
      if (isMap(key)) problems.push(at(key.range?.[0] ?? 0, "YAML reads {{…}} as an object. Put it in quotes."));
      if (String(key) !== "keywords" || value !== document.getIn(["when", "keywords"], true)) return;
      // As written: 3.10 is not 3.1.
      for (const word of isSeq(value) ? value.items : [value])
        if (isScalar(word) && typeof word.value === "number") word.value = word.source;
    },
  });
  let value: unknown;
  if (problems.length === 0) {
    try {
      value = document.toJS({ maxAliasCount: 10_000 });
      checkSize(value, text.length + ALIAS_ALLOWANCE);
    } catch (error) {
      const alias = text.search(/(?<=[\s[,])\*\w/);
      problems.push(
        at(Math.max(0, alias), `${reasonOf(error)}. Write the values out, and put text that begins with * in quotes.`),
      );
      value = undefined;
    }
  }
  for (const { offset, name } of isTrigger ? tagComments(text, isTrigger) : []) {
    const message = `YAML reads #${name} as a comment. Put the whole text in quotes, or a space after the #.`;
    problems.push({ ...at(offset, message), severity: "warning" });
  }
  return { value, problems, problemAt: (path, message) => at(offsetOf(document, path), message) };
}

/** The comments that begin with a trigger, or that cut a text short, as in `Order #1234 has shipped`. */
function* tagComments(text: string, isTrigger: (name: string) => boolean): Generator<{ offset: number; name: string }> {
  if (!/(^|\s)#[^\s#]/.test(text)) return;
  let offset = 0;
  let inScalar = false;
  let afterText = false;
  for (const token of new Lexer().lex(text)) {
    const name = inScalar ? undefined : /^#([\p{L}\p{N}_-]+)/u.exec(token)?.[1];
    if (name && (afterText || isTrigger(name))) yield { offset, name };
    afterText = inScalar ? !token.includes("\n") : afterText && /^[ \t]+$/.test(token);
    inScalar = token === CST.SCALAR;
    if (!inScalar && token !== CST.DOCUMENT && token !== CST.FLOW_END) offset += token.length;
  }
}

/** The native parser is far quicker, so the YAML one is asked only where something is. */
export function readJson(file: string, text: string): Located {
  let located: Located | undefined;
  const problemAt = (path: Path, message: string): Problem => {
    located ??= readYaml(file, text);
    return located.problemAt(path, message);
  };
  try {
    const value: unknown = JSON.parse(text);
    checkSize(value, Number.POSITIVE_INFINITY);
    return { value, problems: [], problemAt };
  } catch (error) {
    const reason = reasonOf(error).replace(/\s+/g, " ");
    const before = text.slice(0, jsonErrorOffset(text, reason)).split("\n");
    const problem = fileError(file, `not valid JSON: ${reason}. Look for a missing or extra comma, quote or bracket.`);
    const place = { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
    return { value: undefined, problems: [{ ...problem, ...place }], problemAt };
  }
}

/** V8 gives a position for some errors, and for others ten characters on each side of the token. */
function jsonErrorOffset(text: string, reason: string): number {
  const position = /position (\d+)/.exec(reason)?.[1];
  if (position) return Number(position);
  const failsWithin = (length: number): boolean => {
    try {
      JSON.parse(text.slice(0, length));
      return false;
    } catch (error) {
      return /^Unexpected token/.test(reasonOf(error));
    }
  };
  if (!failsWithin(text.length)) return reason.includes("nested") ? 0 : text.trimEnd().length;
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (failsWithin(middle)) bad = middle;
    else good = middle;
  }
  return good;
}

const QUOTE = 'Check the indentation, and put text that has ": " or begins with a symbol in quotes.';
const FIXES: Record<string, string> = {
  DUPLICATE_KEY: 'Remove one, or begin a new step with "- ".',
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Keep one scenario to a file.",
};

/** Aliases can make a small text into a huge or endless value. */
function checkSize(root: unknown, allowed: number): void {
  let size = 0;
  const walk = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length : 1;
    if (size > allowed) throw new Error("The aliases expand to too much");
    if (depth > MAX_DEPTH) throw new Error(`It is nested deeper than ${MAX_DEPTH} levels`);
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) walk(inner, depth + 1);
  };
  walk(root, 0);
}

/** The start of a field's key or a list's item; of the nearest thing around it, if it is missing. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const marker = isSeq(node) && typeof key === "number" ? node.items[key] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
