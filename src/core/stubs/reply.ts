import { parseExact } from "../data/exact-json.js";
import { parseOrText } from "../data/json.js";
import { byName } from "../routes/form.js";
import { HttpError, type HttpReply, type MockRequest, visibleHeaders } from "../routes/http.js";
import { holds } from "../steps/conditions.js";
import { renderReply } from "../steps/http.js";
import { createFiller } from "../steps/placeholders.js";
import { requestValues } from "../steps/values.js";
import { milliseconds } from "../text/duration.js";
import { show } from "../text/messages.js";
import { patternTrier, type TimeLimit } from "../text/patterns.js";
import { summaryOf, wholeThread } from "../threads/reading.js";
import type { Threads } from "../threads/threads.js";
import type { Stub, StubReply } from "./stub.js";

/** A stub's answer to one request. */
export interface StubAnswer extends HttpReply {
  /** Milliseconds before it is sent. */
  delay: number;
  /** The stub that gave it, as lists show it. */
  stub: string;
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
      const params = (stub.method === method || (stub.method === "GET" && method === "HEAD")) && stub.match(path);
      return params ? [{ stub, params }] : [];
    });
    const rank = ({ stub }: StubMatch): string => looseness(stub) + Number(stub.method !== method);
    return matches.sort((a, b) => rank(a).localeCompare(rank(b)));
  });
}

/** What answering needs besides the request. */
export interface StubServices {
  threads: Threads;
  /** How often each reply with a `sequence` has been given. */
  sequences: Map<StubReply, number>;
  showHeaders?: string[];
  timeLimit?: TimeLimit;
}

const THREAD_NAMES = /^(threads(\.\d.*|\.length)?|thread(\.(id|name|agent|createdAt|updatedAt|messages|state)\b.*)?)$/;

function bodyOf({ form, body }: MockRequest): unknown {
  return form ?? (typeof parseOrText(body) === "object" ? parseExact(body) : parseOrText(body));
}

/** Threads are read only if a stub asks for them. `missing` gives what stands for a thread that is not there. */
function withThreads(
  values: object,
  id: string | null,
  request: MockRequest,
  threads: Threads,
  missing: () => undefined,
): object {
  return {
    ...values,
    get threads() {
      return threads.list(request).map(summaryOf);
    },
    get thread() {
      const thread = id === null ? undefined : threads.getFor(request, id);
      return thread ? wholeThread(thread) : missing();
    },
  };
}

function nextOf(reply: StubReply, sequences: StubServices["sequences"]): StubReply {
  if (!reply.sequence) return reply;
  const count = sequences.get(reply) ?? 0;
  sequences.set(reply, Math.min(count + 1, reply.sequence.length - 1));
  return { ...reply, ...reply.sequence[count] };
}

/** The first reply whose condition holds, filled in. Throws an HttpError if it reads a thread that is not there. */
export function answerStubs(
  matches: StubMatch[],
  request: MockRequest,
  services: StubServices,
): StubAnswer | undefined {
  const { threads, sequences, showHeaders, timeLimit } = services;
  const given = { ...requestValues(request), query: byName(request.query), body: bodyOf(request) };
  const shown = visibleHeaders(request, showHeaders);
  const options = { showsHeader: (name: string) => Object.hasOwn(shown, name), moreNames: THREAD_NAMES };
  const tryPatterns = patternTrier(timeLimit);
  for (const { stub, params } of matches) {
    const id = params.threadId ?? request.query.get("threadId");
    const valuesWith = (missing: () => undefined): object =>
      withThreads({ ...given, params }, id, request, threads, missing);
    const values = valuesWith(() => undefined);
    const tester = { fill: createFiller(values, options), tryPatterns, isBodyText: request.form !== undefined };
    const chosen = stub.replies.find((one) => holds(one.if ?? {}, values, tester));
    if (!chosen) continue;
    const reply = nextOf(chosen, sequences);
    const missing = (): undefined => {
      // With no thread named, {{thread.name}} in a text may be part of a page's own template.
      if (id === null && reply.text !== undefined) return undefined;
      const which = id === null ? "No thread is named. Add ?threadId=." : `There is no thread ${show(id)}.`;
      throw new HttpError(404, "unknown_thread", `${which} The stub ${show(stub.name)} reads one.`);
    };
    const fill = createFiller(valuesWith(missing), options);
    return { ...renderReply(reply, fill), delay: milliseconds(reply.delay ?? 0), stub: stub.name };
  }
  return undefined;
}
