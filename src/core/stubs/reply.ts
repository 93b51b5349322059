import { parseOrText } from "../data/json.js";
import { escaping, fillJson, fillText } from "../data/templates.js";
import type { HttpReply, MockRequest } from "../routes/http.js";
import { holds } from "../steps/values.js";
import { milliseconds } from "../text/duration.js";
import { escapeHtml } from "../text/encoding.js";
import type { Stub, StubReply } from "./stub.js";

/** A stub's answer to one request. */
export interface StubAnswer extends HttpReply {
  /** Milliseconds before it is sent. */
  delay: number;
}

/** A stub whose route fits a request, with the values of its path. */
export interface StubMatch {
  stub: Stub;
  params: Record<string, string>;
}

/** A fixed part of a path sorts before a `:name`, and that before a `*`. */
function looseness({ key }: Stub): string {
  return key
    .split("/")
    .map((part) => (part.includes("*") ? 2 : Number(part === ":")))
    .join("")
    .padEnd(100, "1");
}

/** The stubs that fit a request, in the order of asking: by layer, and the most exact of each layer first. */
export function matchingStubs(layers: Stub[][], method: string, path: string): StubMatch[] {
  return layers.flatMap((stubs) => {
    const matches = stubs.flatMap((stub) => {
      const params = stub.method === method && stub.match(path);
      return params ? [{ stub, params }] : [];
    });
    return matches.sort((a, b) => looseness(a.stub).localeCompare(looseness(b.stub)));
  });
}

const percentEncoded = (text: string): string =>
  new URLSearchParams({ text }).toString().slice("text=".length).replaceAll("+", "%20");

/** How a value is escaped inside a text of this type. */
function escaperFor(type: string): (text: string) => string {
  if (/html|xml/i.test(type)) return escapeHtml;
  return /json|javascript/i.test(type) ? (text) => JSON.stringify(text).slice(1, -1) : String;
}

function render({ status = 200, json, text, headers = {}, delay = 0 }: StubReply, values: object): StubAnswer {
  const type = json !== undefined ? "application/json" : text !== undefined && "text/plain";
  const all: Record<string, string> = {
    "x-content-type-options": "nosniff",
    ...(type && { "content-type": `${type}; charset=utf-8` }),
  };
  for (const [name, value] of Object.entries(headers)) {
    // In these headers a value is part of a URL or a cookie, where its own punctuation would change the meaning.
    const escapeValue = /^(location|content-location|link|set-cookie)$/i.test(name) ? percentEncoded : String;
    all[name.toLowerCase()] = fillText(String(value), values, escaping(escapeValue)).replace(
      /[^ -~]+/g,
      percentEncoded,
    );
  }
  const body =
    json === undefined
      ? fillText(text ?? "", values, escaping(escaperFor(all["content-type"] ?? "")))
      : JSON.stringify(fillJson(json, values));
  return { status, headers: all, body, delay: milliseconds(delay) };
}

/** The first reply whose condition holds, filled in. `shownHeaders` are those whose values may be printed. */
export function answerStubs(
  matches: StubMatch[],
  request: MockRequest,
  shownHeaders: MockRequest["headers"],
): StubAnswer | undefined {
  const { path, headers } = request;
  const given = { path, query: Object.fromEntries(request.query), body: parseOrText(request.body) };
  for (const { stub, params } of matches) {
    const reply = stub.replies.find((one) => holds(one.if ?? {}, { ...given, params, headers }));
    if (reply) return render(reply, { ...given, params, headers: shownHeaders });
  }
  return undefined;
}
