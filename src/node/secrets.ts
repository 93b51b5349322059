import { percentDecoded } from "../core/text/encoding.js";
import type { Headers } from "./http-client.js";

/** A setting that may hold a secret, and the name that it was given under. */
export type Named = readonly [name: string, value: string];

/** Where requests go. The URL has no user or password, which `fetch` would refuse and quote. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
}

export const HIDDEN = "[hidden]";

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

/** Replaces each secret in a text: as it is, as it stands in JSON, and as it stands in a URL. */
function redactor(secrets: string[]): Hide {
  const forms = secrets
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      // Some JSON encoders escape a slash.
      secret.replaceAll("/", "\\/"),
      encodeURIComponent(Buffer.from(secret).toString()),
    ])
    .sort((a, b) => b.length - a.length);
  if (forms.length === 0) return (text) => text;
  const pattern = new RegExp(forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return (text) => text.replace(pattern, HIDDEN);
}

/** Hides these settings' values: all of them, or only those that look like secrets. */
export function hideSettings(settings: Named[], which: "all" | "secrets"): Hide {
  const parts = settings.flatMap(partsOf).filter(([, value]) => !ORDINARY.test(value));
  const hidden = parts.filter(([name, value]) => which === "all" || SECRET_NAME.test(name) || SECRET_VALUE.test(value));
  return redactor(hidden.map(([, value]) => value));
}

/** Anything shorter would also be found in ordinary words. */
const SHORTEST = 8;
/** A cookie this long is taken for a credential, whatever its name. */
const LONG_COOKIE = 16;

function secretsIn(name: string, value: string): string[] {
  if (!SECRET_NAME.test(name)) return [];
  if (name !== "cookie") return [value, value.split(" ").at(-1) ?? ""];
  const cookies = value.split(/;\s*/).map((cookie) => cookie.split(/=(.*)/));
  return cookies.flatMap(([key = "", own = ""]) => (SECRET_NAME.test(key) || own.length >= LONG_COOKIE ? own : []));
}

/**
 * Hides a request's credentials in what comes back, since backends quote them in errors and in raw events. `ids` are
 * spared, because a UI may send its thread's id as a session header, and needs it back.
 */
export function hideCredentials(url: URL, headers: Headers, ids: string[] = []): Hide {
  const login = [url.username, url.password].map(percentDecoded);
  const secrets = [...Object.entries(headers), ...url.searchParams]
    .flatMap(([name, values]) => [values].flat().flatMap((value) => secretsIn(name, value)))
    .concat(url.username ? [login[1] || login[0] || "", Buffer.from(login.join(":")).toString("base64")] : [])
    .filter((secret) => secret.length >= SHORTEST && !ids.includes(secret));
  return redactor(secrets);
}
