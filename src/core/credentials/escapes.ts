// The ways in which a backend may spell a credential that it quotes.
import { percentDecoded } from "../text/encoding.js";
import { SHORTEST } from "./rules.js";

/** JSON in a string in a URL is three layers. */
export const MOST_LAYERS = 3;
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

/** The text with one layer of escapes undone. */
export const unescaped = (text: string): string => text.replace(ESCAPE, characterOf);

/** Turns a place in `unescaped(text)` into the same place in the text. */
export function placesIn(text: string): (place: number) => number {
  // This holds, for each place in the plain text, how much longer the text before it was.
  const shifts = new Uint32Array(text.length + 1);
  let [place, shift] = [0, 0];
  for (const { 0: escaped, index } of text.matchAll(ESCAPE)) {
    const { length } = characterOf(escaped);
    const after = index - shift + length;
    shifts.fill(shift, place, after);
    [place, shift] = [after, shift + escaped.length - length];
  }
  shifts.fill(shift, place);
  return (at) => at + (shifts[at] ?? 0);
}

const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];
const toBase64 = (bytes: number[]): string => btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));

export const base64Of = (text: string): string => toBase64(bytesOf(text));

/** Empty if it is not base64. */
export function fromBase64(base64: string): string {
  try {
    const binary = atob(base64);
    return new TextDecoder().decode(new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)));
  } catch {
    return "";
  }
}

/** Base64 spells a text in one of three ways, by its place in a longer one. Its neighbours change the two ends. */
function base64Forms(bytes: number[]): string[] {
  const inner = [0, 1, 2].map((skip) => bytes.slice(skip, bytes.length - ((bytes.length - skip) % 3)));
  const forUrl = (base64: string): string => base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return [bytes, ...inner].map(toBase64).flatMap((base64) => [base64, forUrl(base64)]);
}

/** A secret as it is, in base64 and in hex. */
export function formsOf(secret: string): Set<string> {
  const encoded = [...new Set([secret, unescaped(secret)])].flatMap((text) => {
    const bytes = bytesOf(text);
    const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    // A form writes a space as a plus, so a decoder may also turn a plus into a space.
    return [text, text.replaceAll(" ", "+"), text.replaceAll("+", " "), hex, hex.toUpperCase(), ...base64Forms(bytes)];
  });
  return new Set([secret, ...encoded.filter((form) => form.length >= SHORTEST)]);
}
