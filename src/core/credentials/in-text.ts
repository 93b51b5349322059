import { percentDecoded } from "../text/encoding.js";
import { HINT, isCredential, type Place } from "./rules.js";

/** A credential that a text gives a name to, and where its value stands. */
export interface NamedValue {
  name: string;
  value: string;
  from: number;
  place: Place;
}

/** A name, and what joins it to its value: in a multipart form, or else in a URL, JSON, YAML or a shell. */
const NAME = /\bname="([\w.-]{1,64})"\r\n\r\n|(?<![\w.-])([\w.-]{1,64})["']? ?[:=] ?(["']?)/g;
const TO_LINE_END = /[^\r\n]*/y;
const QUOTED = /(?:[^"'\\\n]|\\.|'(?=\w)){0,8192}/y;
const BARE = /(?:[^\s&#?;,"'`<>()[\]{}\\]*[^\s&#?;,"'`<>()[\]{}\\.:])?/y;
const LOGIN = /(:\/\/[^\s/:@"',]*:)([^\s/?#"',]+)@/g;

/** The credentials that a text names: `?token=…`, `"password": "…"`, `API_KEY=…` and a URL's password. */
export function* namedIn(text: string): Generator<NamedValue> {
  if (!/[:=]/.test(text)) return;
  for (const { 1: start = "", 2: value = "", index } of text.matchAll(LOGIN))
    if (isCredential("password", value, "url"))
      yield { name: "password", value, from: index + start.length, place: "url" };
  if (!HINT.test(text)) return;
  let end = 0;
  for (const { 0: start, 1: part, 2: name = part ?? "", 3: quote, index } of text.matchAll(NAME)) {
    if (index < end || !HINT.test(name)) continue;
    const from = index + start.length;
    const reader = part ? TO_LINE_END : quote ? QUOTED : BARE;
    reader.lastIndex = from;
    const value = reader.exec(text)?.[0] ?? "";
    end = from + value.length;
    const isParameter = start === `${name}=` && /^[?&#;]?$/.test(text.charAt(index - 1));
    // Without a digit, an unquoted value is prose or a program's variable, as in `password: required`.
    if (!isParameter && reader === BARE && !/^(?=.*\d).{6}/.test(value)) continue;
    const place = isParameter ? "url" : "data";
    if (isCredential(name, percentDecoded(value), place)) yield { name, value, from, place };
  }
}
