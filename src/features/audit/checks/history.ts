import type { Run } from "../../../core/engine/run.js";
import { type Check, casesOf, fail, moot, type Outcome, pass, review } from "./check.js";
import { FINISHED } from "./going-on.js";
import { usualCall } from "./no-crash.js";
import { stopInMidCall } from "./stop.js";
import { declaredBy, errorInMidCall } from "./tool-calls.js";

const LONGEST_DETAILS = 6000;

/** The worst that the request rules have found in these runs' requests. */
export function judgeRequests(runs: Run[]): Outcome {
  for (const [severity, outcome] of [["error", fail] as const, ["warning", review] as const]) {
    for (const { problems, request } of runs) {
      const problem = problems.find((one) => one.severity === severity);
      if (!problem) continue;
      const details = JSON.stringify(request?.messages ?? request, null, 2).slice(0, LONGEST_DETAILS);
      return { ...outcome(problem.message), details };
    }
  }
  return pass("The next request is sound.");
}

function judge(_: unknown, runs: Run[]): Outcome {
  return runs.length > 1 ? judgeRequests(runs) : moot("The UI sent no further request.");
}

export const history: Check = {
  id: "history",
  title: "The next request has a sound history",
  problem: "The next request has a history that a real backend refuses",
  failsWhen:
    "The next request has an error by the [request rules](requests.md): after an ordinary turn, a call of a tool that the UI declares, Stop during such a call, or a failure in mid-call",
  cure: "Send each message once, under its own id. Give every call of your tools exactly one tool message, with an error if it did not run, or leave the call out.",
  cases(healthy) {
    const { tools } = declaredBy(healthy);
    const stopped = healthy.hasStop ? tools.slice(0, 1) : [];
    return [
      ...casesOf([FINISHED], judge),
      ...casesOf(
        tools.map(({ name }) => usualCall(name)),
        judge,
      ),
      ...casesOf(
        stopped.map(({ name }) => stopInMidCall(name)),
        judge,
      ),
      ...casesOf([errorInMidCall(healthy)], judge),
    ];
  },
};
