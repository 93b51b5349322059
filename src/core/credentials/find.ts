// Finds the credentials in each thing that can bring some.
import { mapLeaves } from "../data/exact-json.js";
import { isRecord, nestsTooDeep, parseOrText } from "../data/json.js";
import { wholeDeltas } from "../protocol/edits.js";
import { percentDecoded } from "../text/encoding.js";
import { base64Of, fromBase64, MOST_LAYERS, unescaped } from "./escapes.js";
import { namedIn } from "./in-text.js";
import { isCredential, isSecretCookie, isWord, LONGEST, looksRandom, type Place, SHAPES, SHORTEST } from "./rules.js";

export interface Credential {
  value: string;
  /** Where it came from, such as `header authorization`. */
  source: string;
  /** Set if the value is too common to be hidden everywhere. It is then hidden under this name. */
  onlyUnder?: string;
}

export type HeaderValues = Readonly<Record<string, string | string[] | undefined>>;

/** A credential, and the pieces of it that a backend may quote on their own. */
function piecesOf(value: string): string[] {
  const [scheme = "", token = value] = /^(\w+) +(\S+)$/.exec(value)?.slice(1) ?? [];
  const login = /^basic$/i.test(scheme) ? fromBase64(token) : "";
  const quoted = [...value.matchAll(/"([^"]*)"/g)].map(([, inner = ""]) => inner).filter(looksRandom);
  const signature = /^eyJ[\w-]+\.[\w-]+\.([\w-]+)$/.exec(token)?.[1] ?? "";
  const whole = /^(bearer|basic)$/i.test(scheme) && token.length >= SHORTEST ? token : value;
  const password = login.slice(login.indexOf(":") + 1) || login.slice(0, -1);
  return [...new Set([whole, token, signature, login, password, ...quoted])];
}

function named(kind: string, name: string, value: string, place: Place): Credential[] {
  const source = `${kind} ${name}`;
  // A form's password may be any word, and that word must stay readable in the rest of the conversation.
  const isRare = (piece: string): boolean => piece.length >= SHORTEST && (place === "header" || !isWord(piece));
  const rare = piecesOf(value).filter(isRare);
  return rare.length > 0 ? rare.map((piece) => ({ value: piece, source })) : [{ value, source, onlyUnder: name }];
}

/** The credentials in a URL, a form's body or any other text. */
export function credentialsInText(text: string, layers = MOST_LAYERS): Credential[] {
  const found = [...namedIn(text)].flatMap(({ name, value, place }) =>
    named(place === "url" ? "parameter" : "field", name, value, place),
  );
  for (const [source, pattern] of /\S{8}/.test(text) ? SHAPES : []) {
    for (const [, secret = ""] of text.matchAll(pattern))
      for (const value of piecesOf(secret.trim())) if (value.length >= SHORTEST) found.push({ value, source });
  }
  const plain = layers > 0 ? unescaped(text) : text;
  return plain === text ? found : found.concat(credentialsInText(plain, layers - 1));
}

function inCookies(header: string, isSet: boolean): Credential[] {
  // Firefox joins several Set-Cookie headers with line ends, and what follows a semicolon in one is an attribute.
  const cookies = isSet ? header.replace(/;.*/g, "").split("\n") : header.split(";");
  return cookies.flatMap((cookie) => {
    const [name = "", written = ""] = cookie.trim().split(/=(.*)/);
    const value = written.replace(/^"(.*)"$/, "$1");
    return isSecretCookie(name, value) ? named("cookie", name, value, "header") : [];
  });
}

function inField(kind: string, name: string, value: string, place: Place): Credential[] {
  if (/^(set-)?cookie$/i.test(name) && value.includes("=")) return inCookies(value, /^set/i.test(name));
  const inner = /^\s*[{[]/.test(value) && !nestsTooDeep(value) ? parseOrText(value) : value;
  // JSON in a string, such as a tool's result, is read by its fields.
  if (typeof inner === "object") return credentialsInData(inner, place === "settings" ? place : "data");
  return isCredential(name, value, place) ? named(kind, name, value, place) : credentialsInText(value);
}

export function credentialsInHeaders(headers: HeaderValues): Credential[] {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => inField("header", name, value, "header")),
  );
}

export function credentialsInQuery(query: URLSearchParams): Credential[] {
  return [...query].flatMap(([name, value]) => inField("query parameter", name, value, "url"));
}

/** The Authorization header that a URL's user and password stand for. */
export function loginOf({ username, password }: URL): string | undefined {
  return username || password ? `Basic ${base64Of(percentDecoded(`${username}:${password}`))}` : undefined;
}

/** The credentials in a URL that a user gave as a backend's address. */
export function credentialsInUrl(url: URL): Credential[] {
  const login = loginOf(url);
  return [...(login ? named("login in", "the URL", login, "header") : []), ...credentialsInQuery(url.searchParams)];
}

/** In a list such as `context`, and in a patch, the name of a value is in the field beside it. */
export function nameOf(key: string, holder: object): string {
  if (key !== "value" || !isRecord(holder)) return key;
  const patched = "op" in holder && typeof holder.path === "string" ? holder.path.split("/").at(-1) : undefined;
  const label = patched ?? holder.name ?? holder.key ?? holder.description;
  return typeof label === "string" && label.length < 40 ? label : key;
}

/** The credentials in any JSON value. */
export function credentialsInData(data: unknown, place: Place = "data"): Credential[] {
  const found: Credential[][] = [];
  mapLeaves(data, (leaf, key, holder) => {
    if (leaf === null || leaf === undefined || typeof leaf === "boolean") return leaf;
    const inLeaf = inField("field", nameOf(key, holder), String(leaf), place);
    if (inLeaf.length > 0) found.push(inLeaf);
    return leaf;
  });
  return found.flat();
}

/** The credentials in a request's body. */
export function credentialsInBody(body: unknown): Credential[] {
  if (!isRecord(body)) return credentialsInData(body);
  const { forwardedProps, ...rest } = body;
  if (!isRecord(forwardedProps)) return credentialsInData(body);
  // An A2UI click and an MCP App's request hold the page's own data, not settings for the backend.
  const { a2uiAction, __proxiedMCPRequest, ...settings } = forwardedProps;
  return [...credentialsInData(settings, "settings"), ...credentialsInData([rest, a2uiAction, __proxiedMCPRequest])];
}

/** The backend's own credentials, which raw events, state, text and tool calls may show. */
export function credentialsInEvents(events: readonly unknown[]): Credential[] {
  // A single delta may hold half of a key, so only the joined deltas are read.
  const rest = events.map((event) =>
    isRecord(event) && typeof event.delta === "string" ? { ...event, delta: "" } : event,
  );
  return credentialsInData([rest, wholeDeltas(events)]);
}

/** A setting that may hold a secret, and the name that it was given under. */
export type Setting = readonly [name: string, value: string];

/** These values are never hidden, or MAX_TOKENS=4096 would blank every 4096 in a text. */
const ORDINARY = /^(.{0,3}|\d{0,5}|true|false|none|null)$/is;

/** A value, and the pieces of it that a server may quote on their own. */
function partsOf([name, value]: Setting): Setting[] {
  if (!value.includes("://") || !URL.canParse(value))
    return [value, value.replace(/^(bearer|basic|token) +/i, "")].map((part) => [name, part]);
  const { username, password, pathname, searchParams } = new URL(value);
  const secrets = [password || username, ...pathname.split("/").filter(looksRandom)];
  return [...secrets.map((part): Setting => ["secret", percentDecoded(part)]), ...searchParams];
}

/** The values of these settings: all of them, or only those that are credentials. */
export function credentialsInSettings(settings: Setting[], which: "all" | "secrets"): Credential[] {
  return settings.flatMap(partsOf).flatMap(([name, value]) => {
    if (ORDINARY.test(value) || value.length > LONGEST) return [];
    const isHidden = which === "all" || isCredential(name, value, "header");
    return isHidden ? [{ value, source: `setting ${name}` }] : credentialsInText(value);
  });
}
