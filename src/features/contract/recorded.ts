import { readHeader } from "../../core/recordings/format.js";
import { createReader } from "../../core/recordings/reader.js";
import { encodingOf } from "../../core/text/encoding.js";
import { codeOf, reasonOf } from "../../core/text/messages.js";
import { NOT_TEXT } from "../../node/files.js";
import { Inspection, type Observer } from "./inspection.js";
import type { ProblemList } from "./problem-list.js";

/** The text of a file or a pipe, a piece at a time, with LF line ends. Half a character at the end is left out. */
async function* decodedPieces(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let start: Uint8Array = new Uint8Array();
  let afterReturn = false;
  for await (const piece of bytes) {
    // The encoding shows in the first two bytes, and a pipe may give one.
    if (!decoder) start = Buffer.concat([start, piece]);
    if (start.length < 2) continue;
    const whole = decoder ? piece : start;
    decoder ??= new TextDecoder(encodingOf(start), { fatal: true });
    const text = decoder.decode(whole, { stream: true });
    if (text === "") continue;
    yield (afterReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
    afterReturn = text.endsWith("\r");
  }
}

/** Checks a recording of any size as it is read. */
export async function inspectRecording(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  observe?: Observer,
): Promise<ProblemList> {
  const inspection = new Inspection(observe);
  const { problems } = inspection;
  let isReadable = true;
  const reader = createReader((frame) => {
    if (!isReadable) return;
    const header = readHeader(frame.value);
    if (header === undefined) inspection.see(frame);
    if (typeof header !== "string") return;
    problems.add("file", header, { line: frame.line });
    isReadable = false;
  });
  try {
    for await (const text of decodedPieces(bytes)) reader.feed(text);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    const isBinary = codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA";
    problems.add("file", isBinary ? NOT_TEXT : `the file cannot be read: ${reasonOf(error)}`);
    return problems;
  }
  reader.end();
  if (isReadable) inspection.end();
  return problems;
}
