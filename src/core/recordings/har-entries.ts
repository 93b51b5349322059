// The parts of a HAR file that hold a request and its reply, as Chrome, Firefox and Safari write them.
import * as z from "zod";
import { fromBase64 } from "../credentials/escapes.js";
import { isRecord, parseOrText } from "../data/json.js";
import { agentRoute } from "../routes/agent.js";
import { routeNamed } from "../routes/index.js";
import type { Route, RouteName, Turn } from "../routes/turn.js";
import { type Place, placeOf } from "../scenarios/recorded-place.js";
import { freshIds } from "../text/ids.js";
import { type Replies, repliesTo } from "./replies.js";

// Each browser leaves out other fields, so a missing or odd one gets a plain value.
const Text = z.string().catch("");
const Amount = z.number().catch(0);
const Pairs = z.array(z.object({ name: Text, value: Text })).catch([]);
const Body = z
  .object({ text: Text, encoding: Text, mimeType: Text, size: Amount, _file: Text })
  .catch({ text: "", encoding: "", mimeType: "", size: 0, _file: "" });

export const HarEntry = z.object({
  startedDateTime: Text,
  request: z.object({ method: Text, url: Text, headers: Pairs, cookies: Pairs, postData: Body }),
  response: z.object({ status: Amount, headers: Pairs, cookies: Pairs, content: Body }),
  timings: z.object({ wait: Amount }).catch({ wait: 0 }),
  /** Chrome lists a stream's frames here, each with its time in seconds. */
  _eventSourceMessages: z.array(z.object({ time: Amount, data: Text })).catch([]),
});

export type HarEntry = z.output<typeof HarEntry>;

/** Empty if the browser kept no body, or one that cannot be decoded. */
export function textOf({ text, encoding }: z.output<typeof Body>): string {
  return encoding === "base64" ? fromBase64(text) : text;
}

/** The address without the parts that may hold a credential. */
function pathOf({ request }: HarEntry): string {
  return request.url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, "");
}

/** What a request asked of an agent. */
export interface Asked {
  route: RouteName;
  prompt: string;
  place?: Place;
  /** The tool calls or interrupts that it answers, if it continues a turn. */
  answers?: string[];
  /** What it says to each of these tool calls and interrupts. */
  repliesTo?(awaited: string[]): Replies;
  body: Record<string, unknown>;
  /** The request as its route reads it, unless the mock would refuse it. */
  read?: Omit<Turn, "request">;
  /** Set for CopilotKit's request for a thread's history. */
  isConnect?: boolean;
  /** Whether the request alone shows that a run must come back. */
  isRun: boolean;
}

function readBy(route: Route, body: unknown): Asked["read"] {
  try {
    return route.read(body, {}, freshIds);
  } catch {
    return undefined;
  }
}

export function askedIn(entry: HarEntry): Asked {
  const sent = parseOrText(textOf(entry.request.postData));
  const outer = isRecord(sent) ? sent : {};
  // CopilotKit's runtime names its method in the path, or else in an envelope around the body.
  const [method, body] =
    typeof outer.method === "string" && isRecord(outer.body) ? [outer.method, outer.body] : [pathOf(entry), outer];
  const ending = /([^/]*)\/?$/.exec(method.slice(-40))?.[1];
  if (typeof body.q === "string" && (ending === "answer" || ending === "follow-up"))
    return { route: ending, prompt: body.q, body, isRun: true, read: readBy(routeNamed(ending), body) };
  const unknown: Asked = { route: "agent", prompt: "", body, isRun: false };
  // The reply to `connect` is the thread's history, which answers no prompt and may be empty.
  if (ending === "connect" || !Array.isArray(body.messages)) return { ...unknown, isConnect: ending === "connect" };
  const isRun = "runId" in body || "run_id" in body;
  const read = readBy(agentRoute, body);
  // The reply to a body that the mock would refuse can still be checked, and played by name.
  if (!read) return { ...unknown, isRun };
  const { prompt, number, continuation } = read;
  const place = placeOf({ ...read, request: { path: pathOf(entry) } }, { entries: new Map() });
  const continuing = continuation && { answers: continuation.ids, repliesTo: (ids: string[]) => repliesTo(read, ids) };
  return {
    ...unknown,
    ...continuing,
    read: isRun ? read : undefined,
    isRun,
    prompt,
    place: { ...place, turn: number || undefined },
  };
}
