import * as z from "zod";
import { fold, hasKeyword } from "../text/keywords.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import { readFields } from "./http.js";
import type { Route, Turn } from "./turn.js";

/** In a question on the answer route, this word switches follow-ups off. */
export const NO_FOLLOW_UP_KEYWORD = "disabled";

const PREFIX = "^/(?:orgs|api/(?<version>[^/]+)/organizations)/(?<orgId>[^/]+)/agents/(?<agentId>[^/]+)";
const CONTENT_FORMAT = "text/markdown";

const Filled = z.string("a non-empty string").regex(/\S/, "a non-empty string");
const AnswerBody = z.looseObject({ q: Filled });
const FollowUpBody = z.looseObject({ q: Filled, conversationId: Filled });

const close: Route["close"] = ({ threadId, runId, route }, ending) => {
  if (ending.kind !== "done") {
    const message = `This scenario waits for a reply, which the ${route.name} route cannot bring. It works on the agent route only: POST /agent.`;
    return { type: "RUN_ERROR", message, code: "AGENT_ROUTE_ONLY" };
  }
  const result = ending.result ?? { completionReason: "ANSWERED", answerGenerated: true };
  return { type: "RUN_FINISHED", threadId, runId, result };
};

/** These requests carry no history, and their client is built on AG-UI 0.0.x. */
function withoutHistory(): Pick<Turn, "messages" | "state" | "isAgUi0" | "warnings"> {
  return { messages: [], state: undefined, isAgUi0: true, warnings: [] };
}

export const answerRoute: Route = {
  name: "answer",
  path: "/orgs/:orgId/agents/:agentId/answer",
  promptField: "q",
  chunked: true,
  warmUp: ["searching", "thinking"],
  fallback: "default",
  pattern: new RegExp(`${PREFIX}/answer/?$`),
  read(input, params, newId) {
    const body = readFields(AnswerBody, input, '{"q": "How do I reset my password?"}');
    const ids = { threadId: newId("thread"), runId: newId("run") };
    return { ...withoutHistory(), ...ids, route: answerRoute, prompt: body.q, number: 1, params, body };
  },
  open(turn, newId) {
    const followUpEnabled = !hasKeyword(fold(turn.prompt.slice(0, LONGEST_MATCHED)), NO_FOLLOW_UP_KEYWORD);
    const value = { contentFormat: CONTENT_FORMAT, followUpEnabled, conversationToken: newId("token") };
    return [{ type: "CUSTOM", name: "header", value }];
  },
  close,
};

export const followUpRoute: Route = {
  name: "follow-up",
  path: "/orgs/:orgId/agents/:agentId/follow-up",
  promptField: "q",
  chunked: true,
  warmUp: ["thinking"],
  fallback: "follow-up",
  pattern: new RegExp(`${PREFIX}/follow-up/?$`),
  read(input, params, newId) {
    const example = '{"q": "And on a phone?", "conversationId": "<the threadId of the answer>"}';
    const body = readFields(FollowUpBody, input, example);
    const ids = { threadId: body.conversationId, runId: newId("run") };
    // The body does not say how many follow-ups came before, so each counts as the second turn.
    return { ...withoutHistory(), ...ids, route: followUpRoute, prompt: body.q, number: 2, params, body };
  },
  open: () => [{ type: "CUSTOM", name: "header", value: { contentFormat: CONTENT_FORMAT } }],
  close,
};
