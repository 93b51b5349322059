import { MAX_BYTES } from "../../core/data/json.js";
import { UNPACK } from "../../core/loading/unread-files.js";
import { type Frame, isKnownEvent } from "../../core/protocol/events.js";
import { isRule } from "../../core/protocol/rules.js";
import { readHeader } from "../../core/recordings/format.js";
import { HAR_START, readHar } from "../../core/recordings/har.js";
import { createReader } from "../../core/recordings/reader.js";
import { codeOf, reasonOf, show } from "../../core/text/messages.js";
import { fileDecoder } from "../../node/decode.js";
import { NOT_TEXT, readBeside } from "../../node/files.js";
import { checkRequests } from "./har-requests.js";
import { Inspection, type Observer } from "./inspection.js";
import { type Place, ProblemList } from "./problem-list.js";

const FORMS =
  'The forms that are read are SSE text ("data:" lines, also behind a prefix), JSON Lines, a JSON list of events, JSON of up to 25 MB that wraps such a list, rows from a browser\'s EventStream tab, and HAR.';
const UNKNOWN_FORM = `no AG-UI event was found in the file. ${FORMS} Save the reply with "curl -N", or export a HAR file.`;
const BROKEN_JSON = `the JSON that begins here has a mistake, is cut off, or is too large. ${FORMS}`;

/** This many characters show whether a text is a HAR file. */
const START_LENGTH = 1000;

/** The text of a file or a pipe, a piece at a time, with LF line ends. Half a character at the end is left out. */
async function* decodedPieces(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: ReturnType<typeof fileDecoder> | undefined;
  let start: Uint8Array = new Uint8Array();
  let afterReturn = false;
  for await (const piece of bytes) {
    // The byte order mark of UTF-16 has two bytes, and a pipe may give one.
    if (!decoder) start = Buffer.concat([start, piece]);
    if (start.length < 2) continue;
    const whole = decoder ? piece : start;
    decoder ??= fileDecoder(start);
    const text = decoder.decode(whole, { stream: true });
    if (text === "") continue;
    yield (afterReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
    afterReturn = text.endsWith("\r");
  }
}

/** The first pieces of a text, which have at least `length` characters unless the text ends sooner. */
async function startOf(pieces: AsyncIterator<string>, length: number): Promise<string> {
  let text = "";
  while (text.length < length) {
    const { done, value } = await pieces.next();
    if (done) break;
    text += value;
  }
  return text;
}

function refusal(message: string, place?: Place): ProblemList {
  const problems = new ProblemList();
  problems.add("file", message, place);
  return problems;
}

function inspectHar(text: string, inspection: Inspection, { file, skipsRequests }: Source): ProblemList {
  const { turns, requests, problems } = readHar(text, (name) =>
    file === undefined ? undefined : readBeside(file, name),
  );
  if (!skipsRequests) checkRequests(requests, inspection.problems);
  // A problem with no rule concerns only a replay.
  for (const { rule, message } of problems) if (isRule(rule)) inspection.problems.add(rule, message);
  for (const [index, { prompt, recording }] of turns.entries()) {
    inspection.restart(turns.length > 1 ? `Turn ${index + 1}${prompt && ` (${show(prompt)})`}: ` : "");
    // The lines are those of the recording, which the user cannot look up.
    const reader = createReader((frame) => frame.line > 1 && inspection.see({ ...frame, line: undefined }));
    reader.feed(recording);
    reader.end();
  }
  if (turns.length > 0) inspection.end();
  return inspection.problems;
}

async function inspectText(start: string, rest: AsyncIterable<string>, inspection: Inspection): Promise<ProblemList> {
  let unreadable: ProblemList | undefined;
  let hasEvent = false;
  let broken: Frame | undefined;
  const see = (frame: Frame): void => {
    if (unreadable) return;
    const header = readHeader(frame.value);
    if (typeof header === "string") unreadable = refusal(header, { line: frame.line });
    hasEvent ||= header !== undefined || isKnownEvent(frame.value);
    if (frame.value === undefined) broken ??= frame;
    if (header === undefined) inspection.see(frame);
    else if (typeof header === "object" && header.isLaterTurn) inspection.restart();
  };
  const reader = createReader(see, (line, message) => inspection.problems.add("skipped", message, { line }));
  reader.feed(start);
  for await (const text of rest) reader.feed(text);
  reader.end();
  if (unreadable) return unreadable;
  // A text of nothing but SSE comments is a stream with no events, and not another form.
  const isEmpty = start
    .slice(0, START_LENGTH)
    .split("\n")
    .every((line) => /^\s*(:|$)/.test(line));
  if (!hasEvent && !reader.isSse() && !isEmpty)
    return refusal(broken ? BROKEN_JSON : UNKNOWN_FORM, { line: broken?.line });
  inspection.end();
  return inspection.problems;
}

export interface Source {
  /** Where the bytes come from, if that is a file. A HAR file may keep its bodies beside it. */
  file?: string;
  /** Set when only the backend's side matters. */
  skipsRequests?: boolean;
}

/** Checks a capture. All but a HAR file are checked as they are read, so they may have any size. */
export async function inspectRecording(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  observe?: Observer,
  source: Source = {},
): Promise<ProblemList> {
  if (/\.zip$/i.test(source.file ?? "")) return refusal(`an archive is not read. ${UNPACK}`);
  const pieces = decodedPieces(bytes);
  try {
    const start = await startOf(pieces, START_LENGTH);
    if (!HAR_START.test(start)) return await inspectText(start, pieces, new Inspection(observe));
    return inspectHar(start + (await startOf(pieces, MAX_BYTES + 1 - start.length)), new Inspection(observe), source);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    const isBinary = codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA";
    return refusal(isBinary ? `${NOT_TEXT} ${FORMS}` : `the file cannot be read: ${reasonOf(error)}`);
  } finally {
    await pieces.return(undefined);
  }
}
