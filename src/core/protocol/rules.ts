/** What the reference client rejects, and what it lets pass although the UI is then wrong. */
const ERRORS = {
  "bad-json": "Each frame, or each line of JSON Lines, is one whole JSON value.",
  framing: "A frame ends with a blank line, has LF line ends, and is under 10 MB.",
  "event-shape": "An event has the fields that its type requires, with the right types.",
  "first-event": "A stream begins with RUN_STARTED, or is a lone RUN_ERROR.",
  "run-overlap": "A run ends before the next one starts.",
  "after-end": "Only a new run follows RUN_ERROR, and only a new run or a late RUN_ERROR follows RUN_FINISHED.",
  "already-open": "A message, tool call, step or subagent is started once.",
  "not-open": "Content and endings belong to something that has started.",
  "left-open": "Everything that has started is ended before RUN_FINISHED.",
  chunk: "A first chunk names its item, and later chunks agree with it.",
  owner: "An event carries the subagentRunId of the item that it continues.",
  patch: "A JSON Patch applies to the state or activity that it changes.",
  "no-events": "A stream has at least one AG-UI event.",
  "no-terminal": "A run ends with RUN_FINISHED or RUN_ERROR.",
  "header-first": "The answer routes' header event comes before any step or text.",
  "conversation-id": "A follow-up's threadId is the conversationId of its request.",
  http: "A backend answers with a 2xx status, keeps the connection until the stream is over, and then closes it.",
  file: "A file can be read, and a scenario in it loads.",
} as const;

/** What the reference client gets past. */
const WARNINGS = {
  "unknown-event": "An event's type is one that AG-UI 1.0 has.",
  "unknown-field": "A field is one that AG-UI 1.0 has.",
  "null-field": "An optional field is left out, not null.",
  "repeated-id": "Each message, tool call and interrupt has an id of its own.",
  "run-ids": "RUN_FINISHED has the threadId and runId of its RUN_STARTED.",
  "pending-calls": "pendingToolCallIds, if it names any, is exactly the calls that have no result.",
  arguments: "A tool call's arguments are one JSON value.",
  "no-snapshot": "An activity has a snapshot before its first delta.",
  "late-subagent": "A subagent is announced before its events.",
  "content-type": "A stream's Content-Type is text/event-stream.",
  cors: "The preflight and the reply let a page on another origin in.",
  buffered: "Events arrive as they are made, not all at once.",
  skipped: "Every event in a capture can be read.",
} as const;

/** Every protocol rule, with what it demands. A problem names its rule, so that users can look it up. */
export const RULES = { ...ERRORS, ...WARNINGS } as const;

export type Rule = keyof typeof RULES;

export function isRule(name: string | undefined): name is Rule {
  return name !== undefined && Object.hasOwn(RULES, name);
}

export function severityOf(rule: Rule): "error" | "warning" {
  return rule in WARNINGS ? "warning" : "error";
}

const SPEC = "https://docs.ag-ui.com/spec/1.0";
const SSE = `${SPEC}/basic/transports/http-sse#response`;
const STREAMING = `${SPEC}/basic/patterns/streaming`;
const LIFECYCLE = `${SPEC}/events/lifecycle`;

/** Where each rule is laid down: in AG-UI's specification, or else in our own manual. */
export const RULE_PAGES: Record<Rule, string> = {
  "bad-json": SSE,
  framing: SSE,
  "event-shape": `${SPEC}/basic/processing#the-rule`,
  "first-event": `${LIFECYCLE}#the-run`,
  "run-overlap": `${LIFECYCLE}#several-runs-on-one-stream`,
  "after-end": `${LIFECYCLE}#after-a-run-closes`,
  "already-open": STREAMING,
  "not-open": STREAMING,
  "left-open": STREAMING,
  chunk: `${STREAMING}#the-chunked-form`,
  owner: `${SPEC}/events/subagents#ownership`,
  patch: `${SPEC}/basic/patterns/snapshots#when-a-patch-does-not-apply`,
  "no-events": `${LIFECYCLE}#the-run`,
  "no-terminal": `${SPEC}/basic/transports#truncation`,
  "header-first": "docs/routes.md#answer",
  "conversation-id": "docs/routes.md#follow-up",
  http: SSE,
  file: "docs/check.md#captures",
  "unknown-event": `${SPEC}/basic/processing#what-a-producer-must-not-do`,
  "unknown-field": `${SPEC}/basic/processing#what-a-consumer-does-with-unrecognised-material`,
  "null-field": `${SPEC}/basic#absent-means-absent`,
  "repeated-id": `${SPEC}/basic#identifiers`,
  "run-ids": `${SPEC}/basic#identifiers`,
  "pending-calls": `${SPEC}/events/tool-calls#frontend-tools`,
  arguments: `${SPEC}/events/tool-calls#tool_call_args`,
  "no-snapshot": `${SPEC}/events/activity#activity_delta`,
  "late-subagent": `${SPEC}/events/subagents#lifecycle`,
  "content-type": SSE,
  cors: "docs/check.md#a-live-backend",
  buffered: "docs/check.md#a-live-backend",
  skipped: "docs/check.md#captures",
};

/** Takes a message that says what is wrong and how to fix it, and the id of the item that it is about, if any. */
export type Report = (rule: Rule, message: string, id?: string) => void;
