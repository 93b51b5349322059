import { mapLeaves } from "../data/exact-json.js";
import { isRecord } from "../data/json.js";
import { percentDecoded } from "../text/encoding.js";
import { CREDENTIAL, WORDS } from "../text/hidden.js";
import { type HarEntry, textOf } from "./har-entries.js";

const SECRET_NAME = /key|token|secret|pass|pwd|auth(?!ority)|credential|session|sid\b|signature|jwt/i;
const WEB_TOKEN = /\beyJ[\w-]+\.[\w.-]+/g;
/** A cookie of this form is taken for a credential, whatever its name. An e-mail address is not one. */
const OPAQUE = /^(?!.*(@|%40))\S{16,}$/;
/** Anything shorter would also be found in ordinary words. */
const SHORTEST = 8;

interface Pair {
  name: string;
  value: string;
}

function cookiesIn({ name, value }: Pair): Pair[] {
  if (!/^(set-)?cookie$/i.test(name)) return [];
  // Firefox joins several Set-Cookie headers with line ends, and what follows a semicolon in one is an attribute.
  const cookies = /^set/i.test(name) ? value.replace(/;.*/g, "").split("\n") : value.split(";");
  return cookies.map((cookie) => {
    const [key = "", own = ""] = cookie.trim().split(/=(.*)/);
    return { name: key, value: own.replace(/^"|"$/g, "") };
  });
}

function partsOf({ name, value }: Pair): string[] {
  const tokens = value.match(WEB_TOKEN) ?? [];
  if (!SECRET_NAME.test(name)) return tokens;
  const last = value.split(" ").at(-1) ?? "";
  const login = /^basic /i.test(value) ? textOf({ text: last, encoding: "base64", mimeType: "", size: 0 }) : "";
  return [...tokens, value, last, login.slice(login.indexOf(":") + 1)];
}

/** At any depth, only a name that can mean nothing else counts. */
function credentialFields(body: unknown): string[] {
  const found: string[] = [];
  mapLeaves(body, (value, name) => {
    if (typeof value === "string" && CREDENTIAL.test(name) && !WORDS.test(value))
      found.push(value, ...partsOf({ name, value }));
  });
  return found;
}

/** The credentials in an entry's headers, cookies, address and body. */
export function credentialsIn({ request, response }: HarEntry, body: Record<string, unknown>): string[] {
  const { forwardedProps, state, resume } = body;
  const headers = [...request.headers, ...response.headers];
  const cookies = [...headers.flatMap(cookiesIn), ...request.cookies, ...response.cookies];
  const query = new URLSearchParams(request.url.split("?")[1]);
  const fields = [...query, ...Object.entries(isRecord(forwardedProps) ? forwardedProps : {})].flatMap(
    ([name, value]) => (typeof value === "string" ? { name, value } : []),
  );
  const opaque = cookies.map(({ value }) => value).filter((value) => OPAQUE.test(value));
  const named = [...headers, ...cookies, ...fields].flatMap(partsOf);
  // A short number is a user's id and not a credential, and hiding it would break the JSON in a tool's arguments.
  return [...named, ...opaque, ...credentialFields([forwardedProps, state, resume])].filter(
    (one) => !/^\d{0,15}$/.test(one),
  );
}

/** Replaces each credential in a text: as it is, as it stands in a URL, and as it stands in JSON. */
export function createHider(credentials: Iterable<string>): (text: string) => string {
  // They are looked up by their start, because one pattern for thousands of cookies would be slow.
  const byStart = new Map<string, string[]>();
  const forms = [...credentials].flatMap((secret) => [
    secret,
    percentDecoded(secret),
    new URLSearchParams({ "": secret }).toString().slice(1),
    JSON.stringify(secret).slice(1, -1),
    secret.replaceAll("/", "\\/"),
  ]);
  for (const form of [...new Set(forms)].sort((a, b) => b.length - a.length)) {
    const start = form.slice(0, SHORTEST);
    if (form.length >= SHORTEST)
      byStart
        .set(start, byStart.get(start) ?? [])
        .get(start)
        ?.push(form);
  }
  return (text) => {
    let kept = "";
    let from = 0;
    for (let at = 0; byStart.size > 0 && at + SHORTEST <= text.length; at = Math.max(at + 1, from)) {
      const found = byStart.get(text.slice(at, at + SHORTEST))?.find((form) => text.startsWith(form, at));
      if (!found) continue;
      kept += `${text.slice(from, at)}[hidden]`;
      from = at + found.length;
    }
    return kept + text.slice(from);
  };
}
