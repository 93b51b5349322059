import { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { MAX_BYTES } from "../core/data/json.js";
import { type Frame, frameOf } from "../core/protocol/events.js";
import { bodyBytes } from "./http-client.js";

export interface LiveFrame extends Frame {
  /** When its bytes arrived, by `performance.now()`. */
  at: number;
  /** It ends in a way that SSE allows and the AG-UI client does not. */
  crlf: boolean;
  /** Its `event:` and `id:` lines. */
  fields: string;
}

/**
 * The frames in each read of a live stream. `onNoEvents` gets the whole body if it has no frame at all. `onOtherLine`
 * gets each comment and `retry:` line, with the number of frames that come before it in the same read.
 */
export async function* readSse(
  body: AsyncIterable<Uint8Array>,
  hide: (text: string) => string,
  onNoEvents: (text: string) => void,
  onOtherLine?: (line: string, after: number) => void,
): AsyncGenerator<LiveFrame[]> {
  const decoder = new TextDecoder();
  const frames: LiveFrame[] = [];
  let line = 1;
  let at = 0;
  let tail = "";
  let unframed: string | undefined = "";
  let heldSize = 0;
  const parser = createParser({
    onComment: (comment) => onOtherLine?.(`: ${comment}`, frames.length),
    onRetry: (milliseconds) => onOtherLine?.(`retry: ${milliseconds}`, frames.length),
    onEvent({ data, event, id }) {
      const fields = (event === undefined ? "" : `event: ${event}\n`) + (id === undefined ? "" : `id: ${id}\n`);
      frames.push({ ...frameOf(hide(data), line - data.split("\n").length), at, crlf: tail.includes("\r"), fields });
      unframed = undefined;
      heldSize = 0;
    },
  });

  function feed(text: string): LiveFrame[] {
    // A line at a time, because the parser does not count them.
    for (const piece of text.split(/(?<=\n)/)) {
      tail = (tail + piece.slice(-2)).slice(-2);
      heldSize += piece.length;
      parser.feed(piece);
      if (piece.endsWith("\n")) line++;
    }
    if (heldSize > MAX_BYTES) throw new Error("25 MB came with no end of a frame");
    return frames.splice(0);
  }

  for await (const bytes of body instanceof IncomingMessage ? bodyBytes(body) : body) {
    at = performance.now();
    const text = decoder.decode(bytes, { stream: true });
    if (unframed !== undefined) unframed += text;
    yield feed(text);
  }
  // The client takes a last frame that lacks its blank line.
  yield feed(`${decoder.decode()}\n\n`);
  if (unframed !== undefined) onNoEvents(hide(unframed));
}
