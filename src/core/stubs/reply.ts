import { parseOrText } from "../data/json.js";
import type { HttpReply, MockRequest } from "../routes/http.js";
import { holds } from "../steps/conditions.js";
import { renderReply } from "../steps/http.js";
import { createFiller } from "../steps/placeholders.js";
import { requestValues } from "../steps/values.js";
import { milliseconds } from "../text/duration.js";
import { patternTrier, type TimeLimit } from "../text/patterns.js";
import type { Stub } from "./stub.js";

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

/** The first reply whose condition holds, filled in. `shownHeaders` are those whose values may be printed. */
export function answerStubs(
  matches: StubMatch[],
  request: MockRequest,
  shownHeaders: MockRequest["headers"],
  timeLimit?: TimeLimit,
): StubAnswer | undefined {
  if (matches.length === 0) return undefined;
  const given = { ...requestValues(request), body: parseOrText(request.body) };
  const tryPatterns = patternTrier(timeLimit);
  for (const { stub, params } of matches) {
    const values = { ...given, params };
    const fill = createFiller(values, { showsHeader: (name) => Object.hasOwn(shownHeaders, name) });
    const reply = stub.replies.find((one) => holds(one.if ?? {}, values, { fill, tryPatterns }));
    if (reply) return { ...renderReply(reply, fill), delay: milliseconds(reply.delay ?? 0) };
  }
  return undefined;
}
