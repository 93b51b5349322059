// What the contract says of each route, whatever the scenarios are.
import type { RouteName } from "../../core/routes/turn.js";

export const SUMMARIES: Record<RouteName, string> = {
  answer: "Answers a question, and begins a conversation.",
  "follow-up": "Answers a later question of a conversation. The backend keeps the history.",
  agent: "Answers a turn of a thread. The request brings the whole history.",
};

export const REQUEST_FIELDS: Record<RouteName, [field: string, meaning: string][]> = {
  answer: [["q", "The question. It is never empty."]],
  "follow-up": [
    ["q", "The question."],
    ["conversationId", "The threadId of the answer's RUN_STARTED."],
    ["conversationToken", "The token in the answer's header."],
  ],
  agent: [
    ["threadId", "The thread's id."],
    ["runId", "This run's id."],
    ["messages", "The history, with the user's message or a tool's result last."],
    ["tools", "The tools that the UI can run."],
    ["state", "The state that the UI shares."],
    ["resume", "After an interrupt: a list of { interruptId, status, payload }."],
  ],
};

const ERROR =
  "A run that fails sends `RUN_ERROR` in place of the rest, with a `message` for the user and a `code`, and nothing after it. Where no scenario below gives a code, send `KNOWLEDGE:SSE_INTERNAL_ERROR`.";
const RESULT =
  'In `RUN_FINISHED`, `result.completionReason` is `"ANSWERED"` and `result.answerGenerated` is `true`. With any other values the UI shows that there is no answer.';
const HEADER =
  "The `header` comes right after `RUN_STARTED`, once. Its `contentFormat` is `text/markdown` or `text/plain`.";

export const RULES: Record<RouteName, string[]> = {
  answer: [
    "`RUN_STARTED` has a new `threadId`, which is the conversation's id, and a new `runId`. `RUN_FINISHED` repeats both.",
    `${HEADER} \`followUpEnabled\` says whether the UI offers a follow-up, and without a \`conversationToken\` it sends none.`,
    RESULT,
    ERROR,
  ],
  "follow-up": [
    "`RUN_STARTED` has the request's `conversationId` as its `threadId`, and a new `runId`. `RUN_FINISHED` repeats both.",
    HEADER,
    "A conversation that is not known ends with the error code `KNOWLEDGE:NOT_FOUND`. The UI sends no follow-up with a wrong token, or after `followUpEnabled: false`, so refuse those as you like.",
    RESULT,
    ERROR,
  ],
  agent: [
    "`RUN_STARTED` and `RUN_FINISHED` have the request's `threadId` and `runId`.",
    "A scenario's own `result` is in `RUN_FINISHED` on this route too, beside `outcome`. There is no `header`, and no `result` otherwise.",
    "A run that calls one of the UI's tools, or ends with an interrupt, is followed by a request that brings the reply.",
    ERROR,
  ],
};

export const TRANSPORT = [
  "A request is a `POST` with a JSON body. It may have more fields than those listed, which can be ignored.",
  "The reply has the status 200 and `Content-Type: text/event-stream`. Each event is one line, `data: ` and its JSON, followed by a blank line. Lines end in LF.",
  "Send each event as soon as it is made, and close the reply after the last. An event may have a `timestamp` in milliseconds.",
  "Text may be cut into any number of deltas, which share their `messageId`. They are joined here. Each message has a new id.",
  "Every step and tool call that has started is ended before `RUN_FINISHED`.",
  "A body that is wrong gets a 400 with `{ error: { code: 'invalid_request', message } }`.",
  "If the UI is on another origin, answer its `OPTIONS` preflight, and send `Access-Control-Allow-Origin` with every reply.",
  "Words, ids, tokens and timing are free. The names of steps, custom events and tools are not, and neither are the fields and their types, the header's other values, the result's values, error codes and statuses.",
];
