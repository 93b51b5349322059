import { validateHeaderName, validateHeaderValue } from "node:http";
import { isRecord } from "../../core/data/json.js";
import { frameOf } from "../../core/protocol/events.js";
import { Duration, milliseconds } from "../../core/text/duration.js";
import type { Backend } from "../../features/check/live.js";
import type { Headers } from "../../node/http-client.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { setting } from "../settings/index.js";
import { urlOf } from "../settings/upstream.js";

/** This also matches a URL that lacks its scheme, so that the error can name that mistake. */
export function looksLikeUrl(text: string): boolean {
  return /^[a-z]+:\/\/|^(localhost|[\d.]+):\d+/i.test(text);
}

function headersOf(cli: CliArgs): Headers {
  const headers: Headers = {};
  for (const [index, text] of cli.all("header").entries()) {
    const [name = "", value] = text.split(/:(.*)/s).map((part) => part.trim());
    try {
      validateHeaderName(name);
      // A text with no colon has no value, and this call throws for that too.
      validateHeaderValue(name, value as string);
    } catch {
      throw new UsageError(`--header number ${index + 1} must be one line such as "Authorization: Bearer TOKEN".`);
    }
    headers[name.toLowerCase()] = value ?? "";
  }
  return headers;
}

/** The backend at a URL, as the flags describe it. */
export function backendOf(cli: CliArgs, text: string): Backend {
  const body = frameOf(cli.one("body")?.value ?? "{}", 1).value;
  if (!isRecord(body)) throw new UsageError('--body must be a JSON object, such as {"forwardedProps": {"tenant": 1}}.');
  const timeout = setting(cli, "timeout", "a duration such as 30s or 2m", (duration) =>
    Duration.safeParse(duration).success && /[a-z]$/i.test(duration) ? milliseconds(duration) : undefined,
  );
  return {
    url: urlOf(text, "The backend's address"),
    headers: headersOf(cli),
    body,
    reply: setting(cli, "reply", 'JSON, such as {"approved": true}', (json) => frameOf(json, 1).value),
    timeout: timeout ?? 60_000,
  };
}
