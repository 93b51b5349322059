import { MAX_BYTES } from "../data/json.js";
import { type Frame, frameOf, hasType, NOT_JSON } from "../protocol/events.js";

export interface Reader {
  /** Takes the next piece of the text, with LF line ends. */
  feed(text: string): void;
  end(): void;
}

/**
 * Finds the frames in JSON Lines, SSE text or one JSON array, and holds one at a time. What stands above the first
 * frame is passed over: a command and its body, HTTP headers, a code fence. An SSE library would give no line numbers.
 */
export function createReader(emit: (frame: Frame) => void): Reader {
  let format: "lines" | "sse" | "array" | undefined;
  let isPreamble = true;
  let line = 1;
  let held = "";
  /** A frame that may go on: SSE data, or an object that is printed over several lines. */
  let open: string | undefined;
  let began = 0;
  let depth = 0;
  let inString = false;
  let escaped = false;

  const grown = (text: string, more: string): string => (text.length > MAX_BYTES ? text : text + more);

  function flush(unended?: boolean): void {
    if (open === undefined) return;
    let frame = frameOf(open.trimEnd(), began);
    if (hasType(frame.value) && frame.value.type === NOT_JSON) frame = frameOf(String(frame.value.data), began);
    frame.unended = unended;
    open = undefined;
    // JSON above the first event is the request that someone pasted with it.
    isPreamble &&= format === "lines" && began > 1 && !/"type":\s*"[A-Z]|"aguiMock/.test(frame.text);
    if (isPreamble) format = undefined;
    else emit(frame);
  }

  function add(text: string, between: string): void {
    if (open === undefined) began = line;
    open = open === undefined ? text : grown(open, between + text);
  }

  function takeLine(whole: string): void {
    const text = whole.trim();
    // The second form is a row from the EventStream tab of a browser's network panel.
    const data = text.startsWith("data:")
      ? text.slice(5).trimStart()
      : /^[^{"\t]+\t[^{]*(\{.*\})(\t|$)/.exec(text)?.[1];
    if (data !== undefined) {
      if (format !== "sse") open = undefined;
      format = "sse";
      if (began === line - 1 && frameOf(open ?? "", 0).value) flush(true);
      add(data, "\n");
      if (!text.startsWith("data:")) flush();
    } else if (format === "sse") {
      if (text === "") flush();
    } else if (text && !text.startsWith("```") && (format || /^\{\s*("|$)/.test(text))) {
      format = "lines";
      const goesOn = open === undefined ? text === "{" : !whole.startsWith("}");
      add(text, "");
      if (!goesOn) flush();
    }
  }

  function takeElements(text: string): void {
    let from = 0;
    const take = (to: number): void => {
      const part = text.slice(from, to);
      if (open !== undefined || part.trim()) add(open === undefined ? part.trimStart() : part, "");
      from = to + 1;
    };
    for (let index = 0; index < text.length; index++) {
      const char = text[index];
      if (depth === 0) {
        from = index + 1;
        if (char === "[") depth++;
      } else if (escaped) escaped = false;
      else if (inString && char === "\\") escaped = true;
      else if (char === '"') inString = !inString;
      else if (inString) continue;
      else if (char === "[" || char === "{") depth++;
      else if (char === "," ? depth === 1 : char === "]" || char === "}" ? --depth === 0 : false) {
        take(index);
        flush();
      }
    }
    take(text.length);
  }

  return {
    feed(text) {
      for (let from = 0, to = 0; from < text.length; from = to) {
        to = text.indexOf("\n", from) + 1 || text.length;
        const isEnded = text[to - 1] === "\n";
        const isNew = held.length < 80;
        held = grown(held, text.slice(from, to));
        // An array may be one endless line, so it is known by its start.
        if (!format && isNew && /^\s*\[\s*[{\n]/.test(held)) format = "array";
        if (format === "array") takeElements(held);
        else if (isEnded) takeLine(held);
        if (format === "array" || isEnded) held = "";
        if (isEnded) line++;
      }
    },
    end() {
      if (held) takeLine(held);
      flush();
    },
  };
}
