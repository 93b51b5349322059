import { type Credential, credentialsInEvents } from "../credentials/find.js";
import { HIDDEN } from "../credentials/hidden.js";
import { Hiding, idsIn } from "../credentials/hiding.js";
import { parseExact } from "../data/exact-json.js";
import { isRecord, MAX_BYTES, parseOrText } from "../data/json.js";
import type { Problem } from "../data/problem.js";
import { type Frame, frameOf, hasType, isKnownEvent, NOT_JSON } from "../protocol/events.js";
import type { Report } from "../protocol/rules.js";
import { cleanText } from "../text/encoding.js";
import { show } from "../text/messages.js";
import { formatRecording } from "./format.js";
import { credentialsIn } from "./har-credentials.js";
import { type Asked, askedIn, HarEntry, textOf } from "./har-entries.js";
import { splitParts } from "./parts.js";
import { createReader } from "./reader.js";

/** A HAR file begins like this, whatever its name. */
export const HAR_START = /^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries|comment)"/;

const HAR_TOO_LARGE =
  "the HAR file is over the limit of 25 MB. Clear the network panel, repeat the conversation, and export it again.";

export interface HarRequest {
  /** Its place in the file, from 1. */
  number: number;
  time: number;
  asked: Asked;
  /** Those of its reply. */
  frames(): Frame[];
}

export interface HarReading {
  /** Each recording is the text of a .jsonl file. The prompt is empty if the HAR does not hold the turn's question. */
  turns: { prompt: string; recording: string }[];
  /** Those that went to an agent, in the order of sending. */
  requests: HarRequest[];
  /** They name no file. There is an error only if there is no turn. */
  problems: Problem[];
}

/** A request to an agent, whose frames are read again when they are needed, so that few are held at a time. */
interface Exchange {
  entry: HarEntry;
  asked: Asked;
  /** The tool calls and interrupts that its run ends waiting for. */
  awaits: Iterable<unknown>;
  /** The exchange whose tool call or interrupt this one answers. */
  previous?: Exchange;
}

function framesIn(body: string, { _eventSourceMessages: messages }: HarEntry): Frame[] {
  if (body === "") return messages.filter(({ data }) => data).map(({ data }) => frameOf(data, 1));
  const frames: Frame[] = [];
  const reader = createReader((frame) => frames.push(frame));
  // A client reads only these lines, so nothing else in a reply may count as an event.
  for (const line of cleanText(body).split("\n"))
    reader.feed(line === "" || line.startsWith("data:") ? `${line}\n` : ":\n");
  reader.end();
  return frames;
}

function isCutShort(body: string, { response }: HarEntry, frames: Frame[]): boolean {
  const isEnded = frames.some(({ value }) => hasType(value) && /^RUN_(FINISHED|ERROR)$/.test(value.type));
  return !isEnded && body !== "" && response.content.size > new TextEncoder().encode(body).length;
}

/** The frames of an agent's reply. Other traffic has none, and neither has a reply that is reported as unusable. */
function replyIn(entry: HarEntry, { isRun }: Asked, report: Report): Frame[] {
  const { status, content } = entry.response;
  const isStream = /event-stream/i.test(content.mimeType) || entry._eventSourceMessages.length > 0;
  if (!isRun && !isStream && entry.request.method !== "POST") return [];
  const body = textOf(content);
  const frames = framesIn(body, entry);
  if (!isRun && !frames.some(({ value }) => isKnownEvent(value))) {
    if (isStream && body === "" && frames.length === 0 && content.size !== 0)
      report("skipped", "has a stream that the browser did not keep, so it is left out.");
    return [];
  }
  const again = "Export again after the run has ended, with content, or use agui-mock record.";
  // A browser follows a redirect, and lists the second request too.
  if (status >= 300 && status < 400) return [];
  if (status >= 400) report("http", `was answered with HTTP ${status}, so it has no run.`);
  else if (body === "" && content._file)
    report(
      "skipped",
      `has its reply in the file ${show(content._file)}, which is not beside it. Put that file in the same folder.`,
    );
  else if (body === "" && frames.length === 0)
    report("skipped", `has a reply that the browser did not keep, so it is left out. ${again}`);
  else if (/proto/i.test(content.mimeType)) report("skipped", "has a reply in protobuf, which is not read.");
  else if (isCutShort(body, entry, frames))
    report("skipped", `has a reply of which the browser kept only the start, so it is left out. ${again}`);
  else if (frames.length === 0) report("no-events", 'has a reply with no events. Send each as a "data:" frame.');
  else {
    if (/\}\r\n/.test(body)) report("framing", "has a reply whose lines end in CRLF. End them in LF.");
    if (frames.some(({ unended }) => unended)) report("framing", "has frames with no blank line between. Add one.");
    return frames;
  }
  return [];
}

/** A character in UTF-8, as it looks when its bytes are read as Windows-1252. */
const MISREAD = /[\xc2-\xf4][\x80-\xbf\u0152-\u02dc\u2013-\u2122]{1,3}/gu;

function isGarbled({ entry: { response } }: Exchange): boolean {
  const types = [response.content.mimeType, ...response.headers.map(({ value }) => value)];
  if (types.some((type) => /charset=/i.test(type))) return false;
  const rest = response.content.text.replace(MISREAD, "");
  return rest !== response.content.text && !/\P{ASCII}/u.test(rest);
}

/** The exchanges of each turn. A question that was answered in two ways gives two turns with the same start. */
function turnsOf(exchanges: Exchange[]): Exchange[][] {
  const waiting = new Map<string, Exchange>();
  const ends = new Set(exchanges);
  for (const exchange of exchanges) {
    const { answers = [], body } = exchange.asked;
    const keyOf = (id: unknown): string => JSON.stringify([body.threadId, id]);
    exchange.previous = answers.map((id) => waiting.get(keyOf(id))).find(Boolean);
    if (exchange.previous) ends.delete(exchange.previous);
    for (const id of exchange.awaits) waiting.set(keyOf(id), exchange);
  }
  return [...ends].map((end) => {
    const turn = [end];
    for (let earlier = end.previous; earlier; earlier = earlier.previous) turn.push(earlier);
    return turn.reverse();
  });
}

function eventsOf({ entry }: Exchange): unknown[] {
  const frames = framesIn(textOf(entry.response.content), entry);
  const times = entry._eventSourceMessages.length === frames.length ? entry._eventSourceMessages : [];
  const isTimed = frames.some(({ value }) => isRecord(value) && "timestamp" in value);
  return frames.map(({ text, value }, index) => {
    if (!hasType(value)) return { type: NOT_JSON, data: text };
    const seconds = isTimed ? undefined : times[index]?.time;
    return Object.assign({}, parseExact(text), seconds && { timestamp: Math.round(seconds * 1000) });
  });
}

/** Finds the turns in a browser's network log, and makes a recording of each. Playwright keeps bodies in attached files. */
export function readHar(text: string, readAttached?: (name: string) => string | undefined): HarReading {
  const problems: Problem[] = [];
  const requests: HarRequest[] = [];
  const place = { line: 1, column: 1 };
  const refuse = (message: string): HarReading => ({
    turns: [],
    requests,
    problems: [...problems, { severity: "error", rule: "file", message, ...place }],
  });
  if (text.length > MAX_BYTES) return refuse(HAR_TOO_LARGE);
  const har = parseOrText(cleanText(text));
  const listed = isRecord(har) && isRecord(har.log) ? har.log.entries : undefined;
  if (!Array.isArray(listed))
    return refuse('the HAR file is cut off, or is not JSON with a list at "log.entries". Export it again.');

  const exchanges: Exchange[] = [];
  const credentials: Credential[][] = [];
  for (const [index, item] of listed.entries()) {
    const entry = HarEntry.safeParse(item).data;
    const report: Report = (rule, what) => {
      problems.push({ severity: "warning", rule, message: `Request ${index + 1} of the HAR file ${what}`, ...place });
    };
    if (!entry) {
      report("skipped", 'lacks its "request" or its "response", so it is left out.');
      continue;
    }
    for (const body of entry.request.method === "POST" ? [entry.request.postData, entry.response.content] : [])
      if (body._file && body.text === "") Object.assign(body, { text: readAttached?.(body._file) ?? "", encoding: "" });
    const asked = askedIn(entry);
    credentials.push(credentialsIn(entry, asked.body));
    const frames = replyIn(entry, asked, report);
    const [number, time] = [index + 1, Date.parse(entry.startedDateTime)];
    if (asked.read || asked.isConnect)
      requests.push({ number, time, asked, frames: () => replyIn(entry, asked, () => {}) });
    credentials.push(credentialsInEvents(frames.map(({ value }) => value)));
    if (frames.length > 0) exchanges.push({ entry, asked, awaits: splitParts(frames).at(-1)?.awaits ?? [] });
  }
  const ids = exchanges.flatMap(({ asked }) => idsIn(asked.body));
  const hiding = new Hiding(credentials.flat(), ids);
  let hasHidden = false;
  hiding.onHidden = () => {
    hasHidden = true;
  };
  if (exchanges.length === 0)
    return refuse("the HAR file holds no AG-UI stream. Open the network panel, ask again, and export with content.");

  // Firefox lists the requests in the order in which its panel is sorted.
  exchanges.sort((a, b) => Date.parse(a.entry.startedDateTime) - Date.parse(b.entry.startedDateTime) || 0);
  const turns = turnsOf(exchanges).map((turn) => {
    const { route = "agent", prompt: question = "", place, answers } = turn[0]?.asked ?? {};
    // A turn whose start is missing must not be played as the answer to its question.
    const prompt = answers ? "" : hiding.text(question);
    const waits = turn.map(({ entry }) => Math.max(0, Math.round(entry.timings.wait)));
    const runs = turn.map((exchange) => hiding.events(eventsOf(exchange)));
    const requests = turn.map(({ asked, previous }, index) => ({
      replies: hiding.value(previous && asked.repliesTo?.([...previous.awaits].map(String))),
      events: runs[index]?.length,
    }));
    return {
      prompt,
      recording: formatRecording({ route, prompt, ...hiding.value(place), waits, requests, events: runs.flat() }),
    };
  });
  if (hasHidden) {
    const message = `A credential is quoted in a stream or a prompt, and is replayed as ${HIDDEN}.`;
    problems.push({ severity: "warning", message, ...place });
  }
  if (exchanges.some(isGarbled)) {
    const message =
      'The browser seems to have garbled the letters outside ASCII, as Chrome does when a stream names no charset. Have the backend send "text/event-stream; charset=utf-8", or use agui-mock record.';
    problems.push({ severity: "warning", message, ...place });
  }
  return { turns, problems, requests: requests.sort((a, b) => a.time - b.time || 0) };
}
