import { hideInText } from "../../core/credentials/hiding.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { createWireCheck } from "../../core/protocol/check.js";
import type { HarRequest } from "../../core/recordings/har.js";
import { unknownConversation } from "../../core/request-rules/follow-up.js";
import { problemsOf } from "../../core/request-rules/index.js";
import { Seen } from "../../core/request-rules/seen.js";
import { forcedTool, SUGGESTION_TOOL } from "../../core/routes/turn.js";
import { checkConversationId } from "./answer-routes.js";
import type { ProblemList } from "./problem-list.js";

/** Holds the requests in a HAR file to the rules for what a UI sends. */
export function checkRequests(requests: HarRequest[], problems: ProblemList): void {
  const threads = new Map<unknown, Seen>();
  /** A thread's history comes with every turn, so each of its problems is listed once. */
  const listed = new Set<string>();
  for (const { number, asked, frames } of requests) {
    const { read: turn, body, isConnect } = asked;
    if (isConnect) threads.get(body.threadId)?.noteReplay();
    if (!turn || forcedTool(turn) === SUGGESTION_TOOL || appRequestOf(turn) !== undefined) continue;
    const label = `Request ${number} of the HAR file: `;
    // The export may have begun in the middle of a conversation.
    for (const problem of problemsOf(turn, threads.get(turn.threadId)).filter(
      ({ rule }) => rule !== unknownConversation.name,
    )) {
      const key = `${turn.threadId} ${problem.message}`;
      if (!listed.has(key)) problems.addProblem({ ...problem, message: label + hideInText(problem.message) });
      listed.add(key);
    }

    let isSound = true;
    const check = createWireCheck(
      () => (isSound = false),
      () => {},
    );
    const events = frames().flatMap((frame) => check.frame(frame) ?? []);
    const [first] = events;
    if (first)
      checkConversationId(first, turn.route.history === "thread" ? body : {}, (rule, message) =>
        problems.add(rule, label + message),
      );
    const id = turn.route.history === "none" && first?.type === "RUN_STARTED" ? first.threadId : turn.threadId;
    const seen = threads.get(id) ?? new Seen();
    threads.set(id, seen);
    if (turn.route.history === "none") for (const event of events) seen.addHeader(event);
    seen.addRun(events, isSound);
  }
}
