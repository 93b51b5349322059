import { type ParseError, parse, printParseErrorCode, stripComments } from "jsonc-parser";
import * as YAML from "yaml";
import { reasonOf } from "../text/messages.js";
import { MAX_DEPTH, nestsTooDeep } from "./json.js";
import { errorAt, type Path, type Problem } from "./problem.js";

/** A YAML or JSON text that was read, and can say where each of its values is. */
export interface Located {
  /** Undefined when there is an error. */
  value: unknown;
  problems: Problem[];
  /** Gives a problem the file, line and column of its field. */
  locate(problem: Problem): Problem;
}

/** How much larger than its text a document may grow through aliases. */
const ALIAS_ALLOWANCE = 1_000_000;

export function readYaml(file: string, text: string, isTrigger?: (name: string) => boolean): Located {
  const lineCounter = new YAML.LineCounter();
  const document = YAML.parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const at = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { severity: "error", file, line: line || 1, column: col, message };
  };
  const problems = document.errors.map(({ pos, message, code }) => at(pos[0], `${message}. ${FIXES[code] ?? QUOTE}`));
  YAML.visit(document, {
    Pair(_, { key, value }) {
      if (YAML.isMap(key)) problems.push(at(key.range?.[0] ?? 0, "YAML reads {{…}} as an object. Put it in quotes."));
      if (String(key) !== "keywords" || value !== document.getIn(["when", "keywords"], true)) return;
      // As written: 3.10 is not 3.1.
      for (const word of YAML.isSeq(value) ? value.items : [value])
        if (YAML.isScalar(word) && typeof word.value === "number") word.value = word.source;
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
  const locate = ({ path = [], ...rest }: Problem): Problem => ({ ...at(offsetOf(document, path), ""), ...rest });
  return { value, problems, locate };
}

/** The comments that begin with a trigger, or that cut a text short, as in `Order #1234 has shipped`. */
function* tagComments(text: string, isTrigger: (name: string) => boolean): Generator<{ offset: number; name: string }> {
  if (!/(^|\s)#[^\s#]/.test(text)) return;
  let offset = 0;
  let inScalar = false;
  let afterText = false;
  for (const token of new YAML.Lexer().lex(text)) {
    const name = inScalar ? undefined : /^#([\p{L}\p{N}_-]+)/u.exec(token)?.[1];
    if (name && (afterText || isTrigger(name))) yield { offset, name };
    afterText = inScalar ? !token.includes("\n") : afterText && /^[ \t]+$/.test(token);
    inScalar = token === YAML.CST.SCALAR;
    if (!inScalar && token !== YAML.CST.DOCUMENT && token !== YAML.CST.FLOW_END) offset += token.length;
  }
}

/** Reads JSON. With `asEditorsDo`, comments and trailing commas are allowed. */
export function readJson(file: string, text: string, asEditorsDo = false): Located {
  // JSON.parse is far quicker, so the other two parsers run only when a position is needed.
  let located: Located | undefined;
  const locate = (problem: Problem): Problem => {
    located ??= readYaml(file, stripComments(text, " "));
    return located.locate(problem);
  };
  const errors: ParseError[] = [];
  const parseSlowly = (): unknown =>
    parse(text, errors, { disallowComments: !asEditorsDo, allowTrailingComma: asEditorsDo });
  try {
    if (nestsTooDeep(text)) throw new RangeError(`It is nested deeper than ${MAX_DEPTH} levels`);
    const value: unknown = asEditorsDo ? parseSlowly() : JSON.parse(text);
    if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
    return { value, problems: [], locate };
  } catch (error) {
    if (error instanceof SyntaxError) parseSlowly();
    const reason = reasonOf(error).replace(/\s+/g, " ");
    const message = `not valid JSON: ${reason}. Look for a missing or extra comma, quote or bracket.`;
    return { value: undefined, problems: [errorAt(file, text, errors[0]?.offset ?? 0, message)], locate };
  }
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

/** Where a field's key or a list's item starts. For a missing one, it is where its nearest parent starts. */
function offsetOf(document: YAML.Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (YAML.isAlias(node)) node = node.resolve(document);
    const pair = YAML.isMap(node)
      ? node.items.find((item) => YAML.isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const marker = YAML.isSeq(node) && typeof key === "number" ? node.items[key] : pair?.key;
    if (!YAML.isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
