import { loginOf } from "../core/credentials/find.js";

/** Where requests go. The URL has no user or password, which `fetch` would refuse and quote. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
}

/** Undefined for anything but an http or https URL. A user and password become a Basic header. */
export function addressOf(text: string): Address | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  const authorization = loginOf(url);
  url.username = "";
  url.password = "";
  return { url, headers: authorization ? { authorization } : {} };
}

export function fitsHeader(name: string, value: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~\xa0-\xff]*$/.test(value);
}
