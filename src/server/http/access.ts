import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import cors from "cors";
import type { RequestHandler } from "express";
import { HttpError, isHost } from "../../core/routes/http.js";
import { show } from "../../core/text/messages.js";

export interface Allowed {
  origins: string[];
  hosts: string[];
}

/** Answers any origin, with credentials and whatever headers the preflight asks for. */
export const anyOrigin = cors({ origin: true, credentials: true, exposedHeaders: ["Retry-After"], maxAge: 600 });

const corsHeadersOnly = cors({ origin: true, credentials: true, preflightContinue: true });

function isLoopback({ protocol, hostname }: URL): boolean {
  return /^https?:$/.test(protocol) && /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Why a request may not read the journal or use the controls, if it may not. */
export function refusalFor(
  { headers: { origin, host = "" } }: IncomingMessage,
  allowed: Allowed,
): HttpError | undefined {
  // The Host is checked too, because a page that points its own DNS name at this machine counts as same-origin.
  const own = isHost(host) ? URL.parse(`http://${host}`) : undefined;
  const name = own?.hostname ?? "";
  if (name !== "localhost" && !isIP(name.replace(/^\[|\]$/g, "")) && !allowed.hosts.includes(name)) {
    return new HttpError(
      403,
      "host_not_allowed",
      `The Host ${show(host)} may not use this route. Use localhost, or start the mock with --allow-host.`,
    );
  }
  if (origin === undefined || allowed.origins.includes(origin)) return undefined;
  const page = URL.parse(origin);
  if (page && (page.host === host.toLowerCase() || isLoopback(page))) return undefined;
  return new HttpError(
    403,
    "origin_not_allowed",
    `The Origin ${show(origin)} may not use this route. Start the mock with --allow-origin.`,
  );
}

/** Keeps other people's web pages away from what a developer has typed, and from the controls. */
export function trustedOnly(allowed: Allowed): RequestHandler {
  return (request, response, next) => {
    const refusal = refusalFor(request, allowed);
    // The page may read why it was refused, and nothing else.
    if (refusal) corsHeadersOnly(request, response, () => next(refusal));
    else next();
  };
}
