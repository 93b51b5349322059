import { credentialsInHeaders, credentialsInUrl } from "../../core/credentials/find.js";
import { Hiding } from "../../core/credentials/hiding.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { Report } from "../../core/protocol/rules.js";
import { ChatClient, playTurn, type Question } from "../../core/routes/chat-client.js";
import { routeAt, siblingUrl } from "../../core/routes/index.js";
import type { RouteName } from "../../core/routes/turn.js";
import { freshIds } from "../../core/text/ids.js";
import { causeOf, show } from "../../core/text/messages.js";
import { bodyText, type Headers, isSuccess, type Outgoing, redirectOf, send } from "../../node/http-client.js";
import { readSse } from "../../node/read-sse.js";
import { checkConversationId } from "./answer-routes.js";
import { Inspection, type Observer } from "./inspection.js";
import type { ProblemList } from "./problem-list.js";
import { ProgressWatch } from "./progress.js";
import { type Arrivals, checkContentType, checkCors, checkPace } from "./transport.js";

/** A real backend, and how to talk to it. */
export interface Backend {
  url: URL;
  headers: Headers;
  /** Added to each request's body. */
  body: Record<string, unknown>;
  /** Answers tool calls and interrupts. Without it nothing is answered, since an approval may have real effects. */
  reply: unknown;
  timeout: number;
}

/** Stops a backend that asks for ever. */
export const MOST_RUNS = 20;

export function routeOf(url: URL): RouteName {
  return routeAt(url.pathname.replace(/^.*?(?=\/(orgs|api\/[^/]+\/organizations)\/)/, ""))?.name ?? "agent";
}

/** Takes an HTTP error that is expected, so that it is no problem. */
export type SeeReply = (status: number, body: string) => void;

/** Sends one request and checks its reply. Resolves to whether it was a stream that came to its end. */
async function exchange(
  { url, headers: own, body, timeout }: Backend,
  question: Question,
  inspection: Inspection,
  see: (event: RunEvent) => void,
  seeReply?: SeeReply,
): Promise<boolean> {
  const headers = { "content-type": "application/json", accept: "text/event-stream", ...own };
  const request: Outgoing = { method: "POST", headers, body: JSON.stringify({ ...question.body, ...body }), timeout };
  // A backend may quote a credential in an error or in a raw event.
  const hiding = new Hiding([...credentialsInUrl(url), ...credentialsInHeaders(headers)]);
  const hide = (text: string): string => hiding.text(text);
  const report: Report = (rule, message) => inspection.problems.add(rule, hide(message));
  const arrivals: Arrivals = { count: 0, first: 0, last: 0 };
  const progress = new ProgressWatch(timeout);
  const began = performance.now();
  let isStream = true;
  try {
    const response = await send(url, { ...request, timeout: undefined, signal: progress.signal });
    if (seeReply && !/event-stream/i.test(String(response.headers["content-type"]))) {
      seeReply(response.statusCode ?? 0, hide(await bodyText(response)));
      return false;
    }
    if (!isSuccess(response)) {
      const target = redirectOf(response, url);
      const said = show(hide(await bodyText(response)).trim());
      const detail = target ? `a redirect to ${target}. Use that URL.` : `${said}. Check the URL, --header and --body.`;
      report("http", `The backend answered HTTP ${response.statusCode}: ${detail}`);
      return false;
    }
    checkContentType(response, report);
    const onNoEvents = (text: string): void => {
      isStream = false;
      report("no-events", `The reply is no event stream, but ${show(text)}. Send each event as a "data:" frame.`);
    };
    for await (const frames of readSse(response, hide, onNoEvents)) {
      for (const frame of frames) {
        arrivals.last = frame.at - began;
        if (arrivals.count++ === 0) arrivals.first = arrivals.last;
        const event = inspection.see(frame);
        if (frame.crlf)
          inspection.report("framing", "Lines end in CRLF, which the client cannot read. End them in LF.");
        if (!event) continue;
        progress.see(event);
        if (routeOf(url) === "follow-up") checkConversationId(event, { ...question.body, ...body }, inspection.report);
        see(event);
      }
    }
    // A reply that ends by closing its connection seems whole when we close that ourselves.
    progress.signal.throwIfAborted();
    checkPace(response, arrivals, report);
    if (own.origin) await checkCors(url, request, response, report);
    return isStream;
  } catch (error) {
    const { aborted, reason } = progress.signal;
    const broke = aborted ? "The stream got no further" : "The connection broke";
    const what = arrivals.count > 0 ? `${broke} after ${arrivals.count} events` : "No stream came";
    if (aborted && progress.isOver)
      report("http", "The run has ended, but the reply stays open, so a client goes on waiting. Close it.");
    else report("http", `${what} (${causeOf(reason ?? error)}). Check the URL, the backend's log and --timeout.`);
    return false;
  } finally {
    progress.end();
  }
}

/** Sends one prompt of a conversation to the route that it is on, and answers what the runs wait for. */
export async function inspectTurn(
  backend: Backend,
  conversation: ChatClient,
  prompt: string,
  observe?: Observer,
  seeReply?: SeeReply,
): Promise<ProblemList> {
  const url = conversation.route === routeOf(backend.url) ? backend.url : siblingUrl(backend.url, conversation.route);
  const inspection = new Inspection(observe);
  const send = async (question: Question): Promise<boolean> => {
    if (await exchange({ ...backend, url }, question, inspection, (event) => conversation.see(event), seeReply))
      inspection.end();
    return inspection.problems.ok;
  };
  await playTurn(conversation, prompt, { send, reply: () => backend.reply, mostRuns: MOST_RUNS });
  return inspection.problems;
}

/** Asks a real backend one question, and checks what comes back. CORS is checked if there is an Origin header. */
export async function inspectLive(backend: Backend, prompt: string): Promise<ProblemList> {
  const route = routeOf(backend.url);
  if (route !== "follow-up" || backend.body.conversationId)
    return inspectTurn(backend, new ChatClient(route, freshIds), prompt);
  // A follow-up needs the conversation and the token that an answer gives, so an answer is asked for first.
  const answered = new ChatClient("answer", freshIds);
  await inspectTurn(backend, answered, prompt);
  return inspectTurn(backend, answered.next(), prompt);
}
