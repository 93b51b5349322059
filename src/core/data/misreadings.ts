// YAML and JSON accept some texts and give another value than their writer meant. These functions find such places.
import type * as YAML from "yaml";
import { show } from "../text/messages.js";
import { jsonc, yaml } from "./parsers.js";

/** Takes an offset in the text, and a message with the fix. */
export type Note = (offset: number, message: string) => void;

const QUOTE = "Put the whole text in quotes";
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge)$/;
/** Even a single word in these fields is a sentence. */
const PROSE_FIELD = /^(text|reasoning|description|example|message|error|ask|approval|title|content)$/;

/** YAML takes these for letters, though they look like a space or like nothing. */
export const FALSE_SPACE = /[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]/;

export function falseSpaceMessage(char: string): string {
  const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return `This line has a no-break or other special space (U+${code}), which does not count as a space. Type ordinary spaces.`;
}

function changedNumber(written: string, value: number, field: string): string | undefined {
  // 19.90 and .5 are the numbers that they look like, but version 1.10 is not version 1.1.
  const usual = /version/i.test(field)
    ? written
    : written.replace(/^(-?)\./, (_, sign: string) => `${sign}0.`).replace(/\.0*$|(\.\d*[1-9])0+$/, "$1");
  const isScientific = /^-?\d(\.\d+e[-+]?|e[-+])\d+$/i.test(written) && Number.isFinite(value);
  if (isScientific || usual === "-0" || usual === String(value)) return undefined;
  return `${written.slice(0, 80)} is read as ${Number.isFinite(value) ? "the number " : ""}${JSON.stringify(value)}. To keep it as written, put it in quotes.`;
}

/** `written` is a text in double quotes. Nobody means a backspace or a bell, or a line break after `C:`. */
function changedEscape(written: string): string | undefined {
  const [found] =
    /\\[0abefvLNP_]|(?<=\b[A-Z]:[\w\\]{0,200})\\[nrt](?=[a-z])/.exec(written.replaceAll("\\\\", "__")) ?? [];
  return found && `In double quotes, ${found} is read as a control character. To keep the backslash, write \\${found}.`;
}

/** A warning about a number quotes it, so a file with secrets is read without `checksNumbers`. */
export function findJsonMisreadings(text: string, note: Note, checksNumbers: boolean): void {
  const objects: Set<string>[] = [];
  let field = "";
  jsonc().visit(text, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, offset) {
      field = key;
      if (objects.at(-1)?.has(key)) note(offset, repeatedKey(key));
      objects.at(-1)?.add(key);
    },
    onLiteralValue(value: unknown, offset, length) {
      if (typeof value === "number" && !checksNumbers) return;
      const written = text.slice(offset, offset + length);
      const message = typeof value === "number" ? changedNumber(written, value, field) : changedEscape(written);
      if (message) note(offset, message);
    },
  });
}

function repeatedKey(key: string): string {
  return `${show(key)} is given twice, and only the last value counts. Remove or rename one.`;
}

/** `refuse` takes what YAML itself forbids. */
export function findYamlMisreadings(document: YAML.Document, text: string, note: Note, refuse: Note): void {
  const unusedAnchors = new Map<string, number>();
  yaml().visit(document, (role, node, ancestors) => {
    if (yaml().isAlias(node)) return void unusedAnchors.delete(node.source);
    if (!yaml().isNode(node)) return;
    const start = node.range?.[0] ?? 0;
    if (node.tag && !STANDARD_TAG.test(node.tag))
      note(text.lastIndexOf("!", start - 1), `YAML reads a word that begins with ! as a tag, and drops it. ${QUOTE}.`);
    if (yaml().isMap(node)) checkKeys(node, note, refuse);
    if (yaml().isSeq(node) && node.flow) checkCommas(node, text, note);
    const parent = ancestors.at(-1);
    const key = yaml().isPair(parent) && role === "value" && yaml().isScalar(parent.key) ? parent.key : undefined;
    if (isBracketedText(node, key))
      note(start, `YAML reads this as a list of deltas, without its brackets, commas and spaces. ${QUOTE}.`);
    if (!yaml().isScalar(node)) return;
    if (node.anchor) unusedAnchors.set(node.anchor, text.lastIndexOf(`&${node.anchor}`, start));
    checkScalar(node, key, text, note);
  });
  for (const [name, offset] of unusedAnchors)
    note(offset, `YAML reads &${name} as an anchor, and drops it from the text. ${QUOTE}, or remove the anchor.`);
}

/** Deltas that are meant as a list have a space in quotes somewhere, or are pieces of one word. */
function isBracketedText(node: YAML.Node, key: YAML.Scalar | undefined): boolean {
  if (!yaml().isSeq(node) || !node.flow || !/^(text|reasoning)$/.test(String(key?.value))) return false;
  const plain = node.items.flatMap((item) => (yaml().isScalar(item) && item.type === "PLAIN" ? `${item.value}` : []));
  return plain.length === node.items.length && (plain.length === 1 || plain.some((one) => one.includes(" ")));
}

function checkKeys(map: YAML.YAMLMap, note: Note, refuse: Note): void {
  const seen = new Map<string, unknown>();
  for (const { key, value } of map.items) {
    if (yaml().isMap(key)) refuse(key.range?.[0] ?? 0, "YAML reads {{…}} as an object. Put it in quotes.");
    if (!yaml().isScalar(key) || typeof key.value === "symbol") continue;
    const [offset = 0] = key.range ?? [];
    const name = String(key.value);
    if (seen.get(name) === key.value)
      refuse(offset, `${show(name)} is given twice. Remove one, or begin a new step with "- ".`);
    else if (seen.has(name)) note(offset, repeatedKey(name));
    seen.set(name, key.value);
    if (!map.flow || value !== null) continue;
    const fix = name.includes(":") ? "Put a space after the colon." : `Inside { }, a comma ends a value. ${QUOTE}.`;
    note(offset, `YAML reads ${show(key.source)} as a field with no value. ${fix}`);
  }
}

/** In `[1,299, 2,499]` the commas with no space are inside numbers. In `[1,299,2]` nothing tells. */
function checkCommas({ items }: YAML.YAMLSeq, text: string, note: Note): void {
  const ends = items.slice(0, -1).flatMap((item) => (yaml().isScalar(item) && item.range ? [item.range[1]] : []));
  const inNumber = ends.find((end) => /^\d,\d{3}\b/.test(text.slice(end - 1, end + 5)));
  if (inNumber !== undefined && ends.some((end) => /^,\s/.test(text.slice(end, end + 2))))
    note(inNumber, "Inside [ ], this comma splits the number in two. Remove it, or put the number in quotes.");
}

/** `key` is the field whose value this is. */
function checkScalar(scalar: YAML.Scalar, key: YAML.Scalar | undefined, text: string, note: Note): void {
  const { value, type } = scalar;
  const [start = 0, end = 0] = scalar.range ?? [];
  const written = text.slice(start, end);
  const field = String(key?.value ?? "");
  const tell = (message: string | undefined): void => void (message && note(start, message));
  if (type === "QUOTE_DOUBLE") tell(changedEscape(written));
  if (type !== "PLAIN") return;

  if (typeof value === "number") tell(changedNumber(written, value, field));
  if (/^[“„‘«][^“”]*[”“’»]$|^[“„][^“”]*$/.test(written))
    tell(`Curly quotes do not quote: they stay in ${show(value)}. Use straight quotes, in their place or around them.`);
  const space = new RegExp(`(?:^-?|^[\\w.-]+:)(${FALSE_SPACE.source})`).exec(written)?.[1];
  if (space) tell(falseSpaceMessage(space));
  else if (key && /^[a-z_][\w.-]*:[^\s/]/i.test(written) && text.slice(key.range?.[1], start).includes("\n"))
    tell(`YAML reads ${show(value)} as one text. For a field, put a space after the colon; for a text, use quotes.`);

  const cut = commentThatCuts(written, field, text.slice(end, end + 200));
  if (cut) note(text.indexOf("#", end), `YAML reads ${cut} as a comment. ${QUOTE}, with the # inside if it belongs.`);
}

/** A comment is taken for a real one when it has a space after its #, and follows a name, a sentence's end or a gap. */
function commentThatCuts(written: string, field: string, after: string): string | undefined {
  const [, gap = "", comment] = /^([ \t]*)(#[^\n]{0,30})/.exec(after) ?? [];
  if (comment === undefined) return undefined;
  const isProse = /\S \S/.test(written) || PROSE_FIELD.test(field);
  const isUnfinished = isProse && gap.length < 2 && !/[.!?…。]$/.test(written);
  const isNumbered = /^# \d+$/.test(comment) && Number.isNaN(Number(written));
  return /^#[^\s#]/.test(comment) || isUnfinished || isNumbered ? comment.trimEnd() : undefined;
}
