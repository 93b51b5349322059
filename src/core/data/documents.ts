import type { Node as JsonNode, ParseError } from "jsonc-parser";
import type * as YAML from "yaml";
import { reasonOf } from "../text/messages.js";
import { MAX_DEPTH, nestsTooDeep } from "./json.js";
import { FALSE_SPACE, falseSpaceMessage, findJsonMisreadings, findYamlMisreadings, type Note } from "./misreadings.js";
import { jsonc, yaml } from "./parsers.js";
import { isError, type Path, type Problem } from "./problem.js";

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
const MOST_WARNINGS = 20;

const CURLY = 'Curly quotes do not quote. Type straight ones: ".';
const FENCE = /^\s*```/;
const UNFENCE = "The text is inside a Markdown code fence. Remove the lines of ```.";

/** Collects the problems of one text, by their offsets. */
class Findings {
  readonly problems: Problem[] = [];
  readonly #file: string;
  readonly #text: string;
  readonly #warned = new Set<number>();
  #lines: YAML.LineCounter | undefined;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
  }

  placeOf(offset: number): Pick<Problem, "file" | "line" | "column"> {
    if (!this.#lines) {
      this.#lines = new (yaml().LineCounter)();
      for (const { index } of this.#text.matchAll(/(?<![^\n])/g)) this.#lines.addNewLine(index);
    }
    const { line, col } = this.#lines.linePos(Math.max(0, offset));
    return { file: this.#file, line, column: col };
  }

  readonly refuse: Note = (offset, message) => {
    this.problems.push({ severity: "error", ...this.placeOf(offset), message });
  };

  readonly warn: Note = (offset, message) => {
    if (this.#warned.has(offset) || this.#warned.size >= MOST_WARNINGS) return;
    const more = this.#warned.add(offset).size === MOST_WARNINGS ? " Further warnings in this file are left out." : "";
    this.problems.push({ severity: "warning", ...this.placeOf(offset), message: message + more });
  };
}

export function readYaml(file: string, text: string, isTrigger?: (name: string) => boolean): Located {
  // The library's own search for repeated keys takes quadratic time.
  const options = { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "error" } as const;
  // A closing "---" would begin a second, empty document.
  const document = yaml().parseDocument(text.replace(/\n---\s*$/, "\n"), options);
  const findings = new Findings(file, text);
  const { problems, refuse, warn } = findings;
  if (document.errors.length > 0 && FENCE.test(text)) refuse(text.indexOf("`"), UNFENCE);
  else
    for (const error of document.errors)
      refuse(...(unclosedQuote(document, error) ?? [error.pos[0], describeYamlError(error, text)]));
  keepKeywordsAsWritten(document);
  if (problems.length === 0) findYamlMisreadings(document, text, warn, refuse);
  let value: unknown;
  if (!problems.some(isError)) {
    try {
      value = document.toJS({ maxAliasCount: 10_000 });
      checkSize(value, text.length + ALIAS_ALLOWANCE);
    } catch (error) {
      const fix = "Write the values out, and put text that begins with * in quotes.";
      refuse(text.search(/(?<=[\s[,])\*+\w/), `${reasonOf(error)}. ${fix}`);
      value = undefined;
    }
  }
  for (const { offset, name } of isTrigger ? tagComments(text) : []) {
    if (isTrigger?.(name))
      warn(offset, `YAML reads #${name} as a comment. Put the whole text in quotes, or a space after the #.`);
  }
  const locate = ({ path = [], ...rest }: Problem): Problem => {
    const offset = offsetOf(document, path);
    const isUnspaced = /^[a-z]+:[^\s/]/.test(text.slice(offset, offset + 40));
    const message = isUnspaced ? `${rest.message} Put a space after the colon.` : rest.message;
    return { ...findings.placeOf(offset), ...rest, message };
  };
  return { value, problems, locate };
}

/** The keyword 3.10 is not 3.1. */
function keepKeywordsAsWritten(document: YAML.Document): void {
  const keywords = document.getIn(["when", "keywords"], true) ?? document.get("keywords", true);
  for (const word of yaml().isSeq(keywords) ? keywords.items : [keywords])
    if (yaml().isScalar(word) && typeof word.value === "number") word.value = word.source;
}

/** The library reports this where the text ran out, which may be many lines after the quote. */
function unclosedQuote(document: YAML.Document, { message, pos: [end] }: YAML.YAMLError): [number, string] | undefined {
  let start: number | undefined;
  if (!/^Missing closing ["']quote/.test(message)) return undefined;
  yaml().visit(document, {
    Scalar(_, { type, range }) {
      if (type?.startsWith("QUOTE") && range && range[0] < end) start = range[0];
    },
  });
  return start === undefined ? undefined : [start, "This quote is never closed. Add the closing one."];
}

function describeYamlError({ code, message, pos: [offset] }: YAML.YAMLError, text: string): string {
  if (code === "MULTIPLE_DOCS")
    return 'A line of "---" begins a second document. Keep one scenario to a file; front matter needs a .md file.';
  if (code === "BAD_DQ_ESCAPE")
    return `${message}. In double quotes a backslash begins an escape: use single quotes, or write it twice.`;
  if (code === "TAB_AS_INDENT") return `${message}. Indent with spaces.`;
  const lines = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset + 200).split("\n", 2);
  const space = new RegExp(`(?:^[ -]*|:)(${FALSE_SPACE.source})`, "m").exec(lines.join("\n"))?.[1];
  if (space) return falseSpaceMessage(space);
  if (/[:,[-] ?[“„‘]/.test(lines[0] ?? "")) return `${message}. ${CURLY}`;
  return `${message}. Check the indentation, and put text that has ": " or begins with a symbol in quotes.`;
}

/** The comments that begin with a word and no space, as a trigger does. */
function* tagComments(text: string): Generator<{ offset: number; name: string }> {
  if (!/(^|\s)#[^\s#]/.test(text)) return;
  let offset = 0;
  let inScalar = false;
  for (const token of new (yaml().Lexer)().lex(text)) {
    const name = inScalar ? undefined : /^#([\p{L}\p{N}_-]+)/u.exec(token)?.[1];
    if (name) yield { offset, name };
    inScalar = token === yaml().CST.SCALAR;
    if (!inScalar && token !== yaml().CST.DOCUMENT && token !== yaml().CST.FLOW_END) offset += token.length;
  }
}

/** Reads JSON. With `asEditorsDo`, comments and trailing commas are allowed. A problem then quotes no value. */
export function readJson(file: string, text: string, asEditorsDo = false): Located {
  const findings = new Findings(file, text);
  const { problems, refuse, warn } = findings;
  let tree: JsonNode | undefined;
  const locate = ({ path = [], ...rest }: Problem): Problem => {
    tree ??= jsonc().parseTree(text);
    return { ...findings.placeOf(tree ? jsonOffsetOf(tree, path) : 0), ...rest };
  };
  if (nestsTooDeep(text)) {
    refuse(0, `not valid JSON: It is nested deeper than ${MAX_DEPTH} levels. Look for a missing bracket.`);
    return { value: undefined, problems, locate };
  }
  const errors: ParseError[] = [];
  const lenient: unknown = jsonc().parse(text, errors, {
    disallowComments: !asEditorsDo,
    allowTrailingComma: asEditorsDo,
  });
  if (errors[0]) {
    refuse(errors[0].offset, `not valid JSON. ${describeJsonError(errors[0], text)}`);
    return { value: undefined, problems, locate };
  }
  findJsonMisreadings(text, warn, !asEditorsDo);
  // JSON.parse keeps a field that is called __proto__.
  return { value: asEditorsDo ? lenient : JSON.parse(text), problems, locate };
}

function describeJsonError({ error, offset, length }: ParseError, text: string): string {
  const code = jsonc().printParseErrorCode(error);
  const token = text.slice(offset, offset + length);
  if (FENCE.test(text)) return UNFENCE;
  if (code === "InvalidCommentToken" || token.startsWith("#"))
    return "JSON has no comments (//, /* or #). Remove this one, or use a .yaml file.";
  if (code === "InvalidEscapeCharacter" || code === "InvalidUnicode")
    return "A backslash begins an escape. To keep one, write it twice.";
  if (/^[“”„‘’]|^"[^"]*”[^"]*$/.test(token)) return CURLY;
  if (code === "UnexpectedEndOfString" || code === "InvalidCharacter")
    return "A text must end on its line. Close its quote, and write a line break as \\n and a tab as \\t.";
  if (FALSE_SPACE.test(token.charAt(0))) return falseSpaceMessage(token);
  if (token.startsWith("'")) return "Single quotes do not quote in JSON. Use double ones.";
  if (code === "InvalidSymbol") return "Put names and texts in double quotes, and write true, false and null so.";
  if (/^[\]}]/.test(token) && text.slice(0, offset).trimEnd().endsWith(","))
    return "Remove the comma before this bracket.";
  return "Look for a missing or extra comma, quote or bracket.";
}

/** As `offsetOf`, for JSON. */
function jsonOffsetOf(tree: JsonNode, path: Path): number {
  let node = tree;
  for (const key of path) {
    const inner = typeof key === "symbol" ? undefined : jsonc().findNodeAtLocation(node, [key]);
    if (!inner) break;
    node = inner;
  }
  return node.parent?.type === "property" ? node.parent.offset : node.offset;
}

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
    if (yaml().isAlias(node)) node = node.resolve(document);
    const pair = yaml().isMap(node)
      ? node.items.find((item) => yaml().isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const marker = yaml().isSeq(node) && typeof key === "number" ? node.items[key] : pair?.key;
    if (!yaml().isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
