import { percentDecoded } from "../core/routes/index.js";

/** A setting that may hold a secret, and the name that it was given under. */
export type Named = readonly [name: string, value: string];

/** Where requests go. The URL has no user or password, which `fetch` would refuse and quote. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
}

export const HIDDEN = "[hidden]";

export const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential|cookie|session|sid\b|signature|jwt/i;
/** Long, with letters and digits, and not a sentence, a path or a file's name. Or else a JSON Web Token. */
export const SECRET_VALUE = /^((?=.*\d)(?=.*[a-z])[\w+=-]{20,}|eyJ[\w-]+\.[\w.-]+)$/i;
/** Hiding these would shred ordinary text: MAX_TOKENS=4096 is no secret. */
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

/** Takes these settings' values out of a text: all of them, or only those that look like secrets. */
export function hider(settings: Named[], which: "all" | "secrets"): (text: string) => string {
  const values = settings
    .flatMap(partsOf)
    .filter(([name, value]) => which === "all" || SECRET_NAME.test(name) || SECRET_VALUE.test(value))
    .filter(([, value]) => !ORDINARY.test(value))
    .flatMap(([, value]) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(Buffer.from(value).toString()),
    ])
    .sort((a, b) => b.length - a.length);
  if (values.length === 0) return (text) => text;
  const pattern = new RegExp(values.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return (text) => text.replace(pattern, HIDDEN);
}
