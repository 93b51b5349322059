import { edited } from "../core/protocol/edits.js";
import { percentDecoded } from "../core/text/encoding.js";
import type { Headers } from "./http-client.js";
import { redactor, SHORTEST } from "./redactor.js";

/** A setting that may hold a secret, and the name that it was given under. */
export type Named = readonly [name: string, value: string];

/** Where requests go. The URL has no user or password, which `fetch` would refuse and quote. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
}

export { HIDDEN } from "../core/text/hidden.js";

const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential|cookie|session|sid\b|signature|jwt/i;
/** Long, with letters and digits, and not a sentence, a path or a file's name. Or else a JSON Web Token. */
export const SECRET_VALUE = /^((?=.*\d)(?=.*[a-z])[\w+=-]{20,}|eyJ[\w-]+\.[\w.-]+)$/i;
/** These values are never hidden, or MAX_TOKENS=4096 would blank every 4096 in a text. */
const ORDINARY = /^(.{0,3}|\d{0,5}|true|false|none|null)$/is;

/** Undefined for anything but an http or https URL. A user and password become a Basic header. */
export function addressOf(text: string): Address | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString("base64");
  const headers: Address["headers"] = url.username || url.password ? { authorization: `Basic ${login}` } : {};
  url.username = "";
  url.password = "";
  return { url, headers };
}

export function fitsHeader(name: string, value: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~\xa0-\xff]*$/.test(value);
}

/** A value, and the pieces of it that a server may quote on their own. */
function partsOf([name, value]: Named): Named[] {
  if (!value.includes("://") || !URL.canParse(value)) {
    return [
      [name, value],
      [name, value.replace(/^(bearer|basic|token) +/i, "")],
    ];
  }
  const { username, password, pathname, searchParams } = new URL(value);
  const segments = pathname.split("/").filter((segment) => SECRET_VALUE.test(segment));
  return [
    ...[password || username, ...segments].map((part): Named => ["secret", percentDecoded(part)]),
    ...searchParams,
  ];
}

export type Hide = (text: string) => string;

function hiderOf(secrets: Named[]): Hide {
  const editsIn = redactor(secrets);
  return (text) => edited(text, editsIn(text));
}

/** Hides these settings' values: all of them, or only those that look like secrets. */
export function hideSettings(settings: Named[], which: "all" | "secrets"): Hide {
  const parts = settings.flatMap(partsOf).filter(([, value]) => !ORDINARY.test(value));
  const hidden = parts.filter(([name, value]) => which === "all" || SECRET_NAME.test(name) || SECRET_VALUE.test(value));
  return hiderOf(hidden);
}

/** A cookie this long is taken for a credential, whatever its name. */
const LONG_COOKIE = 16;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const EMAIL = /^[\w.+-]+(@|%40)[\w-]+\.[\w.-]+$/;

/** Whether a value is a credential under any name. A UUID is more often the id of a request or a tenant. */
export function looksSecret(value: string): boolean {
  return /^(bearer|basic) \S+$/i.test(value) || (SECRET_VALUE.test(value) && !UUID.test(value));
}

/** A credential, and the pieces of it that a backend may quote on their own. */
export function piecesOf(value: string): string[] {
  const [scheme = "", token = value] = /^(\w+) +(\S+)$/.exec(value)?.slice(1) ?? [];
  const login = /^basic$/i.test(scheme) ? Buffer.from(token, "base64").toString() : "";
  const quoted = [...value.matchAll(/"([^"]*)"/g)].map(([, inner = ""]) => inner).filter(looksSecret);
  const signature = /^eyJ[\w-]+\.[\w-]+\.([\w-]+)$/.exec(token)?.[1] ?? "";
  const whole = /^(bearer|basic)$/i.test(scheme) && token.length >= SHORTEST ? token : value;
  return [whole, token, signature, login, login.slice(login.indexOf(":") + 1) || login.slice(0, -1), ...quoted];
}

function cookiesIn(header: string): Named[] {
  return header.split(/;\s*/).flatMap((cookie): Named[] => {
    const [name = "", written = ""] = cookie.split(/=(.*)/);
    const value = written.replace(/^"(.*)"$/, "$1");
    return SECRET_NAME.test(name) || value.length >= LONG_COOKIE ? [[`cookie ${name}`, value]] : [];
  });
}

function credentialsOf(kind: string, [name, value]: Named): Named[] {
  if (name === "cookie") return cookiesIn(value);
  if (name === "set-cookie") return cookiesIn(value.split(";")[0] ?? "");
  return SECRET_NAME.test(name) || looksSecret(value) ? [[`${kind} ${name}`, value]] : [];
}

/** The credentials in a URL and in headers, each named by where it stands. */
export function credentialsIn(url: URL | undefined, headers: Partial<Headers>): Named[] {
  const { username = "", password = "", searchParams = [] } = url ?? {};
  const login = Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64");
  const fields = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): Named => [name, value]),
  );
  const inUrl: Named[] = username || password ? [["login in the URL", `Basic ${login}`]] : [];
  return inUrl
    .concat(fields.flatMap((field) => credentialsOf("header", field)))
    .concat([...searchParams].flatMap((field) => credentialsOf("query parameter", field)))
    .filter(([name, value]) => /pass|pwd|secret|key|token/i.test(name) || !EMAIL.test(value))
    .flatMap(([name, value]) => piecesOf(value).map((piece): Named => [name, piece]))
    .filter(([, piece]) => piece.length >= SHORTEST);
}

/**
 * Hides a request's credentials in what comes back, since backends quote them in errors and in raw events. `ids` are
 * spared, because a UI may send its thread's id as a session header, and needs it back.
 */
export function hideCredentials(url: URL, headers: Headers, ids: string[] = []): Hide {
  return hiderOf(credentialsIn(url, headers).filter(([, secret]) => !ids.includes(secret)));
}
