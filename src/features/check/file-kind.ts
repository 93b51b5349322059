// Whether a file that is given to `check` or `diff` is a scenario or a capture.
import { isRecord, parseOrText } from "../../core/data/json.js";
import { isCodeFile } from "../../core/loading/read-file.js";
import { isKnownEvent } from "../../core/protocol/events.js";
import { HAR_START } from "../../core/recordings/har.js";
import { createReader } from "../../core/recordings/reader.js";
import { cleanText } from "../../core/text/encoding.js";
import { readText } from "../../node/files.js";

/** Undefined for a file that is too large or is not text, which no scenario is. */
function textIn(file: string): string | undefined {
  try {
    return cleanText(readText(file));
  } catch {
    return undefined;
  }
}

function hasEvents(text: string): boolean {
  let isFound = false;
  const reader = createReader(({ value }) => {
    isFound ||= isKnownEvent(value);
  });
  reader.feed(text);
  reader.end();
  return isFound;
}

/** Whether a Markdown file has events in it, as a bug report does. */
export function quotesEvents(file: string): boolean {
  return /\.md$/i.test(file) && hasEvents(textIn(file) ?? "");
}

/** Front matter marks a Markdown file as an answer, whatever it quotes. */
export function isBugReport(file: string): boolean {
  return quotesEvents(file) && !/^\s*---[ \t]*\n/.test(textIn(file) ?? "");
}

/** A JSON file is a capture unless it has steps. So is a file with an ending that no scenario has, such as `.log`. */
export function isCapture(file: string): boolean {
  if (!/\.json$/i.test(file)) return !/\.(md|ya?ml)$/i.test(file) && !isCodeFile(file);
  const text = textIn(file);
  if (text === undefined || HAR_START.test(text)) return true;
  const value = parseOrText(text);
  if (isRecord(value) && ("steps" in value || "routes" in value || "threads" in value)) return false;
  // A scenario with a mistake in it is told of that mistake, and not of the forms of captures.
  return !/\bsteps?\b/i.test(text) || hasEvents(text);
}
