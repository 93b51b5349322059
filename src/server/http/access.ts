import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import cors from "cors";
import type { RequestHandler } from "express";
import { HttpError, isHost, notTrusted, originOf } from "../../core/routes/http.js";
import { show } from "../../core/text/messages.js";

export interface Allowed {
  origins: string[];
  /** True allows any. */
  hosts: string[] | true;
  /** Whether the console may save an answer when it is opened from another machine. */
  saving?: boolean;
}

/** The origin of an address that a user has allowed, or undefined if it has none. */
export function originIn(text: string): string | undefined {
  const url = URL.parse(text);
  return url?.host && !text.includes("*") ? `${url.protocol}//${url.host}` : undefined;
}

/** Answers any origin, with credentials and whatever headers the preflight asks for. */
export const anyOrigin = cors({ origin: true, credentials: true, exposedHeaders: ["Retry-After"], maxAge: 600 });

export const corsHeadersOnly = cors({ origin: true, credentials: true, preflightContinue: true });

export function isLoopback({ protocol, hostname }: URL): boolean {
  return /^https?:$/.test(protocol) && /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

const hostNameOf = (host: string): string => (isHost(host) && URL.parse(`http://${host}`)?.hostname) || "";

/** A name that begins with a dot allows its subdomains too, as in Vite's `allowedHosts`. */
function isListed(name: string, { hosts }: Allowed): boolean {
  return hosts === true || hosts.some((one) => one === name || (one.startsWith(".") && `.${name}`.endsWith(one)));
}

/** Any other name may be one that a page has pointed at this machine, in order to count as the same origin. */
function isOwnName(name: string, allowed: Allowed): boolean {
  return /(^|\.)localhost$/.test(name) || isIP(name.replace(/^\[|\]$/g, "")) !== 0 || isListed(name, allowed);
}

function isAllowed(origin: string, { origins }: Allowed): boolean {
  const page = URL.parse(origin);
  return origins.includes(origin) || (page !== null && isLoopback(page));
}

function isTrusted(origin: string, host: string, allowed: Allowed): boolean {
  if (isAllowed(origin, allowed)) return true;
  const page = URL.parse(origin);
  // A dev server on the same machine has another port, as when a phone opens both by the machine's address.
  return page?.hostname === hostNameOf(host) && isOwnName(page.hostname, allowed);
}

/** The origin of the page that sent a request, if it is not trusted. A program such as curl is no page. */
export function untrustedPageOf({ method, headers }: IncomingMessage, allowed: Allowed): string | undefined {
  const { origin, host = "" } = headers;
  if (origin !== undefined) return isTrusted(origin, host, allowed) ? undefined : origin;
  // A browser leaves Origin out of a GET from the page's own origin.
  const own = originOf(headers) ?? "null";
  const mayBePage = (method === "GET" || method === "HEAD") && !isOwnName(hostNameOf(host), allowed);
  return mayBePage && !allowed.origins.includes(own) ? own : undefined;
}

/** Why a request may not read the journal, use the controls or reach a real backend, if it may not. */
export function refusalFor(
  { headers: { origin, host = "" } }: IncomingMessage,
  allowed: Allowed,
): HttpError | undefined {
  if (
    !isOwnName(hostNameOf(host), allowed) &&
    !allowed.origins.some((one) => URL.parse(one)?.host === host.toLowerCase())
  ) {
    return new HttpError(
      403,
      "host_not_allowed",
      `The Host ${show(host)} may not use this route. Use localhost, or start the mock with --allow-host.`,
    );
  }
  if (origin === undefined || isAllowed(origin, allowed) || URL.parse(origin)?.host === host.toLowerCase())
    return undefined;
  return notTrusted({ untrustedPage: origin }, "this route");
}

/** An image or a link on another site sends no Origin, but would still reach a real backend with the user's cookies. */
export function embedderRefusal({ headers }: IncomingMessage, allowed: Allowed): HttpError | undefined {
  if (headers.origin !== undefined || headers["sec-fetch-site"] !== "cross-site") return undefined;
  const untrustedPage = originIn(headers.referer ?? "") ?? "null";
  return isAllowed(untrustedPage, allowed) ? undefined : notTrusted({ untrustedPage }, "the upstream");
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
