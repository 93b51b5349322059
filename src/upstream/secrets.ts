import { percentDecoded } from "../core/routes/index.js";
import type { Headers } from "../node/http-client.js";
import { HIDDEN, SECRET_NAME } from "../node/secrets.js";

/** Anything shorter would also be found in ordinary words. */
const SHORTEST = 8;
/** A cookie this long is taken for a credential, whatever its name. */
const LONG_COOKIE = 16;

export type Hide = (text: string) => string;

function secretsIn(name: string, value: string): string[] {
  if (!SECRET_NAME.test(name)) return [];
  if (name !== "cookie") return [value, value.split(" ").at(-1) ?? ""];
  const cookies = value.split(/;\s*/).map((cookie) => cookie.split(/=(.*)/));
  return cookies.flatMap(([key = "", own = ""]) => (SECRET_NAME.test(key) || own.length >= LONG_COOKIE ? own : []));
}

/**
 * Blanks a request's credentials in what comes back, since backends quote them in errors and in raw events. `ids` are
 * spared, because a UI may send its thread's id as a session header, and needs it back.
 */
export function hiding(url: URL, headers: Headers, ids: string[] = []): Hide {
  const login = [url.username, url.password].map(percentDecoded);
  const secrets = [...Object.entries(headers), ...url.searchParams]
    .flatMap(([name, values]) => [values].flat().flatMap((value) => secretsIn(name, value)))
    .concat(url.username ? [login[1] || login[0] || "", Buffer.from(login.join(":")).toString("base64")] : [])
    .filter((secret) => secret.length >= SHORTEST && !ids.includes(secret))
    // As they stand in JSON too, where some encoders escape a slash.
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), secret.replaceAll("/", "\\/"), secret])
    .sort((a, b) => b.length - a.length);
  const distinct = [...new Set(secrets)];
  return (text) => distinct.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}
