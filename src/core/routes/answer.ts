// The answer route and the follow-up route.
import type { Message } from "@ag-ui/core";
import * as z from "zod";
import { fold, hasKeyword } from "../text/keywords.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import { readFields } from "./http.js";
import type { Route, Turn } from "./turn.js";

/** In a question on the answer route, this word switches follow-ups off. */
export const NO_FOLLOW_UP_KEYWORD = "disabled";

const CONTENT_FORMAT = "text/markdown";

const Filled = z.string("a non-empty string").regex(/\S/, "a non-empty string");
const AnswerBody = z.looseObject({ q: Filled });
const FollowUpBody = z.looseObject({ q: Filled, conversationId: Filled });

/** The word is no trigger as part of a scenario's own phrase, such as "account disabled". */
export function asksForNoFollowUps({ prompt, matchedWords = "" }: Turn): boolean {
  const isInPhrase = matchedWords !== NO_FOLLOW_UP_KEYWORD && hasKeyword(matchedWords, NO_FOLLOW_UP_KEYWORD);
  return !isInPhrase && hasKeyword(fold(prompt.slice(0, LONGEST_MATCHED)), NO_FOLLOW_UP_KEYWORD);
}

const close: Route["close"] = ({ threadId, runId, route }, ending) => {
  if (ending.kind === "tools" || ending.kind === "interrupt") {
    const message = `This scenario waits for a reply, which the ${route.name} route cannot bring. It works on the agent route only: POST /agent.`;
    return { type: "RUN_ERROR", message, code: AGENT_ROUTE_ONLY };
  }
  const own = ending.kind === "done" ? ending.result : undefined;
  return {
    type: "RUN_FINISHED",
    threadId,
    runId,
    result: own ?? { completionReason: "ANSWERED", answerGenerated: true },
  };
};

export const AGENT_ROUTE_ONLY = "AGENT_ROUTE_ONLY";

/** These requests bring one question and no history, and their client is built on AG-UI 0.0.x. */
function asked(prompt: string, id: string): Pick<Turn, "prompt" | "messages" | "state" | "isAgUi0" | "warnings"> {
  const question: Message = { id, role: "user", content: prompt };
  return { prompt, messages: [question], state: undefined, isAgUi0: true, warnings: [] };
}

export const answerRoute: Route = {
  name: "answer",
  paths: ["/orgs/:orgId/agents/:agentId/answer", "/api/:version/organizations/:orgId/agents/:agentId/answer"],
  history: "none",
  promptField: "q",
  chunked: true,
  // Coveo's client parses each delta of a tool's arguments by itself.
  wholeArguments: true,
  warmUp: ["searching", "thinking"],
  fallback: "default",
  read(input, params, newId) {
    const body = readFields(AnswerBody, input, '{"q": "How do I reset my password?"}');
    const ids = { threadId: newId("thread"), runId: newId("run") };
    return { ...ids, ...asked(body.q, newId("msg")), route: answerRoute, number: 1, params, body };
  },
  header: (turn, own, newId) => ({
    contentFormat: CONTENT_FORMAT,
    followUpEnabled: true,
    conversationToken: newId("token"),
    ...own,
    ...(asksForNoFollowUps(turn) && { followUpEnabled: false }),
  }),
  close,
};

export const followUpRoute: Route = {
  name: "follow-up",
  paths: ["/orgs/:orgId/agents/:agentId/follow-up", "/api/:version/organizations/:orgId/agents/:agentId/follow-up"],
  history: "thread",
  promptField: "q",
  chunked: true,
  wholeArguments: true,
  warmUp: ["thinking"],
  fallback: "follow-up",
  read(input, params, newId) {
    const example = '{"q": "And on a phone?", "conversationId": "<the threadId of the answer>"}';
    const body = readFields(FollowUpBody, input, example);
    const ids = { threadId: body.conversationId, runId: newId("run") };
    // The thread gives the real number. In a conversation that the mock does not know, each follow-up is the second turn.
    return { ...ids, ...asked(body.q, newId("msg")), route: followUpRoute, number: 2, params, body };
  },
  header: (_, own) => ({ contentFormat: CONTENT_FORMAT, ...own }),
  close,
};
