import { MAX_BYTES } from "../data/json.js";
import { type Frame, frameOf } from "../protocol/events.js";
import { looksLikeEvent, passOver, type Skip } from "./capture-values.js";

/** A row from the EventStream tab of a browser's network panel. */
const PANEL_ROW = /^[^{"\t]+\t[^{]*(\{.*\})(\t|$)/s;
/** A letter may touch the field's name only if JSON follows, as after the escape code that ends a colour. */
const DATA_FIELD = /data:(?=\s*\{)|(?<![a-z])data:/;
/** JSON and SSE's other lines may quote a "data:" line, so none of them is a prefix. */
const NO_PREFIX = /^(\{\s*"|"[^"]*"\s*:|:|(event|id|retry):)/;

/** A text past the limit stops growing, since it is refused whatever follows. */
export function grown(text: string, more: string): string {
  return text.length > MAX_BYTES ? text : text + more;
}

interface OpenFrame {
  text: string;
  line: number;
  /** What stands before "data:", with its numbers made alike, since times and counters change from line to line. */
  prefix: string;
  endsInBrace: boolean;
}

export interface SseLines {
  /** Takes a trimmed line, and returns whether it is data. */
  take(text: string, line: number): boolean;
  flush(): void;
}

/** Joins "data:" lines into frames, also behind what a log or a progress meter puts before them. */
export function createSseLines(emit: (frame: Frame) => void, skip: Skip): SseLines {
  let open: OpenFrame | undefined;
  /** Trust only the log prefix that the latest event had. After any other, "data:" may be prose. */
  let trusted = "";
  let fields: string | undefined;

  function flush(unended?: boolean): void {
    if (!open) return;
    const { text, line, prefix } = open;
    open = undefined;
    const frame = frameOf(text, line);
    if (prefix && looksLikeEvent(frame.value)) trusted = prefix;
    if (prefix === "" || prefix === trusted) emit({ ...frame, unended, ...(fields && { fields }) });
    else passOver(`data: ${text}`, line, skip);
    fields = undefined;
  }

  function add(data: string, line: number, prefix: string): void {
    // In JSON only a comma or a closing bracket can follow a brace, so anything else begins the next frame.
    const isNext = open?.endsInBrace && /^[^,\]}]/.test(data);
    // A log may have lost its blank lines, so their absence behind a prefix is not the backend's mistake.
    if (open?.prefix !== prefix) flush();
    else if (isNext) flush(prefix === "" || undefined);
    const text = open ? grown(open.text, data && `\n${data}`) : data;
    open = { text, line: open?.line ?? line, prefix, endsInBrace: data.endsWith("}") };
  }

  return {
    take(text, line) {
      if (text.startsWith("data:")) {
        add(text.slice(5).trimStart(), line, "");
        return true;
      }
      if (text.startsWith("event:")) fields = `event: ${text.slice("event:".length).trim()}\n`;
      const row = PANEL_ROW.exec(text)?.[1];
      const at = row !== undefined || NO_PREFIX.test(text) ? -1 : text.search(DATA_FIELD);
      if (at > 0)
        add(text.slice(at + 5).trimStart(), line, text.slice(0, at).replace(/\d+/g, "0").replace(/\s+/g, " "));
      else if (row !== undefined) {
        flush();
        emit(frameOf(row, line));
      } else if (text === "" || open?.prefix) flush();
      return at > 0 || row !== undefined;
    },
    flush: () => flush(),
  };
}
