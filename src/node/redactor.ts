import { numbersIn } from "../core/data/exact-json.js";
import { parseOrText } from "../core/data/json.js";
import type { Edit } from "../core/protocol/edits.js";
import { percentDecoded } from "../core/text/encoding.js";
import { HIDDEN } from "../core/text/hidden.js";

/** A secret, or a pattern for one with the `g` flag, and what to call it in the log. */
export type Secret = readonly [name: string, value: string | RegExp];

/** Anything shorter would also be found in ordinary words. */
export const SHORTEST = 8;
/** JSON in a string in a URL is three layers. */
const MOST_LAYERS = 3;
/** One character, as a URL, JSON or HTML escapes it. */
const ESCAPE =
  /%[0-7][\da-f]|%[c-f][\da-f](%[89ab][\da-f]){1,3}|\\u[\da-f]{4}|\\["'\\/nrt]|&(#\d{1,5}|#x[\da-f]{1,4}|amp|quot|apos|lt|gt);/gi;
const NAMED: Record<string, string> = { n: "\n", r: "\r", t: "\t", amp: "&", quot: '"', apos: "'", lt: "<", gt: ">" };

function characterOf(escaped: string): string {
  if (escaped.startsWith("%")) return percentDecoded(escaped);
  const name = escaped.slice(1).replace(/;$/, "").toLowerCase();
  const code = Number(name.replace(/^(u|#x)/, "0x").replace("#", ""));
  return NAMED[name] ?? (Number.isNaN(code) ? name : String.fromCharCode(code));
}

const unescaped = (text: string): string => text.replace(ESCAPE, characterOf);

/** Base64 spells a text in one of three ways, by its place in a longer one. Its neighbours change the two ends. */
function base64Forms(bytes: Buffer): string[] {
  const inner = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)));
  return [bytes, ...inner].flatMap((part) => [part.toString("base64"), part.toString("base64url")]);
}

function formsOf(secret: string): string[] {
  const plain = [secret, unescaped(secret)];
  const encoded = plain.flatMap((text) => {
    const bytes = Buffer.from(text);
    const hex = bytes.toString("hex");
    // A form writes a space as a plus, so a decoder may also turn a plus into a space.
    return [text, text.replaceAll(" ", "+"), text.replaceAll("+", " "), hex, hex.toUpperCase(), ...base64Forms(bytes)];
  });
  return [...new Set([secret, ...encoded.filter((form) => form.length >= SHORTEST)])];
}

type Found = Omit<Edit, "text"> & { name: string };

function* occurrences(text: string, [name, sought]: Secret): Generator<Found> {
  if (typeof sought !== "string") {
    for (const { 0: match, index } of text.matchAll(sought)) yield { name, from: index, to: index + match.length };
    return;
  }
  for (let from = text.indexOf(sought); from !== -1; from = text.indexOf(sought, from + sought.length))
    yield { name, from, to: from + sought.length };
}

/** Searches the text, then the text with one layer of escapes undone, so that no way of escaping needs listing. */
function search(text: string, forms: Secret[], layers: number): Found[] {
  const present = forms.filter(([, form]) => typeof form !== "string" || text.includes(form));
  const found = present.flatMap((form) => [...occurrences(text, form)]);
  const plain = layers > 0 ? unescaped(text) : text;
  const deeper = plain === text ? [] : search(plain, forms, layers - 1);
  if (deeper.length === 0) return found;
  // This holds, for each place in the plain text, how much longer the text before it was.
  const shifts = new Uint32Array(plain.length + 1);
  let [place, shift] = [0, 0];
  for (const { 0: escaped, index } of text.matchAll(ESCAPE)) {
    const { length } = characterOf(escaped);
    const after = index - shift + length;
    shifts.fill(shift, place, after);
    [place, shift] = [after, shift + escaped.length - length];
  }
  shifts.fill(shift, place);
  const original = (at: number): number => at + (shifts[at] ?? 0);
  return found.concat(deeper.map(({ name, from, to }) => ({ name, from: original(from), to: original(to) })));
}

function joinOverlaps(edits: Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of edits.sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && edit.from < last.to) last.to = Math.max(last.to, edit.to);
    else joined.push(edit);
  }
  return joined;
}

/** JSON must stay JSON, so a number that holds a secret becomes a string. */
function quoteNumbers(json: string, edits: Edit[]): Edit[] {
  const numbers: Edit[] = [];
  let next = 0;
  for (const { from, to } of numbersIn(json)) {
    while ((edits[next]?.to ?? to) <= from) next++;
    if ((edits[next]?.from ?? to) < to) numbers.push({ from, to, text: JSON.stringify(HIDDEN) });
  }
  return joinOverlaps(numbers.concat(edits));
}

/** Gives the edits that hide these secrets in a text: as they are, escaped, in base64 or in hex. */
export function redactor(secrets: Secret[], onFound?: (name: string) => void): (text: string) => Edit[] {
  const forms = secrets.flatMap(([name, value]) =>
    (typeof value === "string" ? formsOf(value) : [value]).map((form): Secret => [name, form]),
  );
  return (text) => {
    const found = forms.length > 0 ? search(text, forms, MOST_LAYERS) : [];
    for (const { name } of found) onFound?.(name);
    const edits = joinOverlaps(found.map(({ from, to }) => ({ from, to, text: HIDDEN })));
    return edits.length > 0 && typeof parseOrText(text) === "object" ? quoteNumbers(text, edits) : edits;
  };
}
