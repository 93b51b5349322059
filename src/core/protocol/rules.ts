/** What the reference client rejects, and what it lets pass although the UI is then wrong. */
const ERRORS = {
  "bad-json": "Each frame, or each line of JSON Lines, is one whole JSON value.",
  framing: "A frame ends with a blank line, has LF line ends, and is under 10 MB.",
  "event-shape": "An event has the fields that its type requires, with the right types.",
  "first-event": "A stream begins with RUN_STARTED, or is a lone RUN_ERROR.",
  "run-overlap": "A run ends before the next one starts.",
  "after-end": "Only a new run follows RUN_FINISHED or RUN_ERROR.",
  "already-open": "A message, tool call, step or subagent is started once.",
  "not-open": "Content and endings belong to something that has started.",
  "left-open": "Everything that has started is ended before RUN_FINISHED.",
  chunk: "A first chunk names its item, and later chunks agree with it.",
  owner: "An event carries the subagentRunId of the item that it continues.",
  patch: "A JSON Patch applies to the state or activity that it changes.",
  "no-events": "A stream has at least one AG-UI event.",
  "no-terminal": "A run ends with RUN_FINISHED or RUN_ERROR.",
  http: "A backend answers with a 2xx status, and keeps the connection until the stream is over.",
  file: "A file can be read, and a scenario in it loads.",
} as const;

/** What the reference client gets past. */
const WARNINGS = {
  "unknown-event": "An event's type is one that AG-UI 1.0 has.",
  "unknown-field": "A field is one that AG-UI 1.0 has.",
  "null-field": "An optional field is left out, not null.",
  "repeated-id": "Each message and tool call has an id of its own.",
  "content-type": "A stream's Content-Type is text/event-stream.",
  cors: "The preflight and the reply let a page on another origin in.",
  buffered: "Events arrive as they are made, not all at once.",
} as const;

/** Every protocol rule, with what it demands. A problem names its rule, so that users can look it up. */
export const RULES = { ...ERRORS, ...WARNINGS } as const;

export type Rule = keyof typeof RULES;

export function severityOf(rule: Rule): "error" | "warning" {
  return rule in WARNINGS ? "warning" : "error";
}

/** Takes a message that says what is wrong and how to fix it. */
export type Report = (rule: Rule, message: string) => void;
