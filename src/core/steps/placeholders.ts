import { fillJson, fillStrings, fillText, printValue, type TemplateStyle } from "../data/templates.js";
import { didYouMean, show } from "../text/messages.js";
import { BARE_NAMES, REQUEST_PREFIX, readValue } from "./values.js";

/** Fills the placeholders of a scenario or a stub. */
export interface Filler {
  /** `escapeValue` suits each value to where the text will land. */
  text(text: string, escapeValue?: (value: string) => string): string;
  strings<T>(value: T): T;
  json(value: Record<string, unknown>): Record<string, unknown>;
  json(value: unknown): unknown;
}

export interface FillerOptions {
  /** Whether a header's value may be printed. */
  showsHeader(name: string): boolean;
  warn?(message: string): void;
  /** Says which placeholders came from the request, and so are text. */
  isQuoted?(written: string): boolean;
  /** The names that are placeholders here, besides the usual ones. */
  moreNames?: RegExp;
}

const DOTTED = /^((match|answers|headers|query|tools)\.|tool\.error$|attachments\.\d+\.(type|mimeType|name|size)$)/;
const isDotted = (name: string): boolean => DOTTED.test(name) || REQUEST_PREFIX.test(name);
const NEVER_MISSING = ["threadId", "runId", "params", "body"];

function isUsual(name: string): boolean {
  return BARE_NAMES.includes(name.split(".")[0] ?? "") || isDotted(name);
}

/** In `{{ state.total | currency }}`, the bar is another language's filter, which a file may have as a code sample. */
function isFilter(name: string, written: string): boolean {
  return NEVER_MISSING.includes(name) || (/^\{\{\s/.test(written) && !isDotted(name));
}

export function createFiller(values: object, { showsHeader, warn, isQuoted, moreNames }: FillerOptions): Filler {
  const isPlaceholder = (name: string): boolean => isUsual(name) || !!moreNames?.test(name);
  const isHidden = (name: string): boolean =>
    name.startsWith("headers.") && !showsHeader(name.slice("headers.".length).toLowerCase());

  function whyUnfilled(name: string): string {
    if (isHidden(name)) return "that header is hidden. To print it, name it in --show-header or showHeaders.";
    const dot = name.lastIndexOf(".");
    const holder = dot > 0 ? readValue(name.slice(0, dot), values) : undefined;
    const hint = didYouMean(name.slice(dot + 1), typeof holder === "object" ? Object.keys(holder ?? {}) : []);
    return `it has no value.${hint} Give it a default, as in {{${name} | text}}, or write \\{{ for plain braces.`;
  }

  const style: TemplateStyle = {
    read: (name) => (isPlaceholder(name) && !isHidden(name) ? readValue(name, values) : undefined),
    fills: (_, value) => value !== undefined,
    print: printValue,
    takesDefault: (name, written) => isPlaceholder(name) && !isFilter(name, written),
    isQuoted,
    unfilled(name) {
      if (isPlaceholder(name))
        warn?.(`The placeholder ${show(name)} was sent as written, because ${whyUnfilled(name)}`);
    },
  };
  return {
    text: (text, escapeValue) =>
      fillText(text, values, escapeValue ? { ...style, print: (value) => escapeValue(printValue(value)) } : style),
    strings: (value) => fillStrings(value, values, style),
    // The cast picks both of the overloads, which `fillJson` shares.
    json: ((value: unknown) => fillJson(value, values, style)) as Filler["json"],
  };
}
