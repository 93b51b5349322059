import { type Frame, frameOf } from "../protocol/events.js";
import { createValueSorter, passOver, type Skip } from "./capture-values.js";
import { bracketsOpenedBy, Nesting } from "./nesting.js";
import { createSseLines, grown } from "./sse-lines.js";

export interface Reader {
  /** Takes the next piece of the text, with LF line ends. */
  feed(text: string): void;
  end(): void;
  /** Whether a line of SSE has been found. */
  isSse(): boolean;
}

const LIST_START = /^\s*\[\s*(\[\s*)?[{\n]/;
/** A list may be one endless line, so it is known by this many characters at its start. */
const LIST_START_LENGTH = 80;

/**
 * Finds the frames in SSE text, JSON Lines, a JSON list or JSON that wraps such lists, and holds one value at a time.
 * What stands around them is passed over: a command and its body, HTTP headers, a code fence. `skip` hears of each such
 * line that seems to hold an event. An SSE library would give no line numbers.
 */
export function createReader(emit: (frame: Frame) => void, skip: Skip = () => {}): Reader {
  let isSse = false;
  /** In JSON Lines every line is a frame, up to the end of a code fence. */
  let isJsonLines = false;
  /** After a list of events, only another list is read. */
  let isListed = false;
  let list: Nesting | undefined;
  let line = 1;
  let held = "";
  /** An element of a list, or an object that is printed over several lines. */
  let open: { text: string; line: number; depth: number } | undefined;

  const values = createValueSorter(emit, skip);
  const sse = createSseLines((frame) => {
    isSse = true;
    values.data(frame);
  }, skip);

  function add(text: string): { depth: number } {
    open ??= { text: "", line, depth: 0 };
    open.text = grown(open.text, text);
    return open;
  }

  function flush(): void {
    // Lines that were copied from the middle of a list end in commas.
    if (open) values.json(frameOf(open.text.trimEnd().replace(/(?<=\}),$/, ""), open.line), list !== undefined);
    open = undefined;
    isJsonLines = !list && !values.isAtStart();
  }

  function takeJsonLine(whole: string, text: string): void {
    // Below the first event a line that stops short is a broken event, which must not swallow the lines after it.
    const goesOn = open !== undefined || text === "{" || (values.isAtStart() && /[{[,]$/.test(text));
    const value = add(text);
    if (goesOn) value.depth += bracketsOpenedBy(text);
    if (value.depth <= 0 || /^\},?$/.test(whole.trimEnd())) flush();
  }

  function takeLine(whole: string): void {
    const text = whole.trim();
    const isInObject = open !== undefined && /^["{}[\]]/.test(text);
    if (isListed) passOver(text, line, skip);
    else if (!isInObject && sse.take(text, line)) {
      isSse ||= text.startsWith("data:");
      if (open) passOver(open.text, open.line, skip);
      open = undefined;
    } else if (isSse || !text) passOver(text, line, skip);
    else if (/^(```|~~~)/.test(text)) {
      flush();
      isJsonLines = false;
      passOver(text, line, skip);
    } else if (open || isJsonLines || /^\{\s*("|$)/.test(text)) takeJsonLine(whole, text);
    else passOver(text, line, skip);
  }

  /** Returns how much of the text belongs to the list. */
  function takeElements(text: string, nesting: Nesting): number {
    let from = nesting.depth === 0 ? text.indexOf("[") + 1 : 0;
    nesting.depth ||= 1;
    const take = (to: number): void => {
      const part = open ? text.slice(from, to) : text.slice(from, to).trimStart();
      if (part) add(part);
      from = to + 1;
    };
    for (let index = from; index < text.length; index++) {
      if (!nesting.take(text[index]) || nesting.depth > (text[index] === "," ? 1 : 0)) continue;
      take(index);
      flush();
      if (nesting.depth > 0) continue;
      list = undefined;
      isListed = !values.isAtStart();
      return from;
    }
    take(text.length);
    return text.length;
  }

  const startsList = (): boolean =>
    !isSse && !open && !isJsonLines && LIST_START.test(held.slice(0, LIST_START_LENGTH));

  /** Takes a line, or the part of one that has come. */
  function takePiece(piece: string): void {
    let isNew = held.length < LIST_START_LENGTH;
    held = grown(held, piece);
    while (held && (list || (isNew && startsList()))) {
      sse.flush();
      list ??= new Nesting();
      held = held.slice(takeElements(held, list));
      isNew = true;
    }
    if (!piece.endsWith("\n")) return;
    if (!list) takeLine(held);
    held = "";
    line++;
  }

  return {
    feed(text) {
      for (let from = 0, to = 0; from < text.length; from = to) {
        to = text.indexOf("\n", from) + 1 || text.length;
        takePiece(text.slice(from, to));
      }
    },
    end() {
      if (held) takeLine(held);
      sse.flush();
      flush();
      values.end();
    },
    isSse: () => isSse,
  };
}
