import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";
import { startMock } from "../../src/index.js";

export const ANSWER = "/orgs/acme/agents/help/answer";
export const FOLLOW_UP = "/orgs/acme/agents/help/follow-up";

/** An instant, silent mock on a real socket, which ends with the test. */
export async function mockFor(options = {}) {
  const mock = await startMock({ speed: "instant", logLevel: "silent", responses: [], ...options });
  onTestFinished(() => mock.close());
  return mock;
}

/** What a 1.0 client sends for a first question. */
export function runInput(prompt, more = {}) {
  const messages = [{ id: "m1", role: "user", content: prompt }];
  return { threadId: "t1", runId: "r1", protocolVersion: "1.0", messages, ...more };
}

/** Node closes the connection of an unread reply when it collects it, which the mock would see as a client leaving. */
const replies = [];

/** A body that is not a string is sent as JSON. */
export function post(url, body, { headers = {}, ...init } = {}) {
  const reply = fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    ...init,
  });
  replies.push(reply);
  return reply;
}

export function parseEvents(text) {
  const events = [];
  createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) }).feed(text);
  return events;
}

export async function eventsOf(reply) {
  const response = await reply;
  const text = await response.text();
  if (!response.ok) throw new Error(`Expected a stream, got ${response.status}: ${text}`);
  return parseEvents(text);
}

/** The events that answer a first question on the agent route. */
export function ask({ url }, prompt, init?) {
  return eventsOf(post(`${url}/agent`, runInput(prompt), init));
}

export const typesOf = (events) => events.map(({ type }) => type);

export function textOf(events) {
  return events.flatMap(({ type, delta }) => (/^TEXT_MESSAGE_(CONTENT|CHUNK)$/.test(type) ? [delta] : [])).join("");
}
