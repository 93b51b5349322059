// The rules about a request's messages and its resume.
import { commandOf } from "../conversation/replies.js";
import { APPROVAL_CALL, callApprovedBy } from "../conversation/resume-ids.js";
import { parseOrText } from "../data/json.js";
import { messageText } from "../protocol/message-text.js";
import { declaredTools } from "../routes/turn.js";
import { show } from "../text/messages.js";
import { error, type Judged, type RequestRule, warning } from "./rule.js";

const STUCK = "A real backend refuses this, and every later request of the thread too.";

/** The ids of the interrupts that the request's `resume` answers. */
function resumed({ turn: { body, continuation } }: Judged): string[] {
  return Array.isArray(body.resume) && body.resume.length > 0 ? (continuation?.ids ?? []) : [];
}

/** Tells whether the request's resume may answer a call. One that names no known interrupt may answer any in the last turn. */
function resumeTest(request: Judged): (call: { id: string; place: number }) => boolean {
  const { turn, seen } = request;
  if (turn.continuation?.status === undefined) return () => false;
  const ids = new Set(resumed(request));
  const known = seen?.interrupts.filter(({ id }) => ids.has(id)) ?? [];
  const answered = new Set([...known.map(({ toolCallId }) => toolCallId), ...[...ids].map(callApprovedBy)]);
  const asked = turn.messages.findLastIndex(({ role }) => role === "user");
  return ({ id, place }) => answered.has(id) || (known.length === 0 && place > asked);
}

export const unansweredCall: RequestRule = {
  name: "unanswered-call",
  severity: "error",
  description:
    "No tool message for a call of a tool that it declares, when the mock saw that call's run end in success, and no `connect` has replayed it since. Any other call without a result is a warning, unless `resume` answers it.",
  *find(request) {
    const { calls, latest, seen, turn } = request;
    const declared = new Set(declaredTools(turn).map(({ name }) => name));
    const isResumed = resumeTest(request);
    for (const call of calls) {
      const { id, name, place, results } = call;
      if (results.length > 0 || isResumed(call)) continue;
      const isOwed = declared.has(name) && seen?.calls.get(id) === "awaited" && latest.get(id) === call;
      const what = `messages[${place}] calls ${show(name)}, but no tool message answers ${show(id)}.`;
      yield isOwed
        ? error(`${what} ${STUCK} Send a tool message for every call, with "error" if the tool did not run.`)
        : warning(`${what} Model providers refuse such a history. Give the call a result, or leave it out.`);
    }
  },
};

export const unknownCall: RequestRule = {
  name: "unknown-call",
  severity: "error",
  description:
    "A tool message for a call that is neither in its history nor in the stored thread. One that comes alone is a warning.",
  *find(request) {
    const { strays, latest, seen, turn } = request;
    const isAlone = turn.messages.every(({ role }) => role === "tool");
    const interrupts = new Set(resumed(request));
    for (const { id, place } of strays) {
      if (latest.has(id) || seen?.calls.has(id) || interrupts.has(id)) continue;
      const what = `messages[${place}] answers the call ${show(id)}, which no message has.`;
      const fix = "Send the assistant's message with that call before it, and keep the call's id.";
      yield isAlone
        ? warning(`${what} Only a backend that keeps the history takes this. ${fix}`)
        : error(`${what} ${STUCK} ${fix}`);
    }
  },
};

export const answeredTwice: RequestRule = {
  name: "answered-twice",
  severity: "error",
  description:
    "Two tool messages for one call. A result belongs to the nearest earlier call of its id. Beside an interrupt for that call, a warning.",
  *find(request) {
    const isResumed = resumeTest(request);
    for (const call of request.calls.filter(({ results }) => results.length > 1)) {
      const { id, results } = call;
      const hadInterrupt =
        request.seen?.calls.get(id) === "interrupted" || id.startsWith(APPROVAL_CALL) || isResumed(call);
      const what = `messages[${results[0]}] and messages[${results[1]}] both answer the call ${show(id)}.`;
      yield hadInterrupt
        ? warning(`${what} Model providers refuse a second result. Answer an interrupt with "resume" alone.`)
        : error(`${what} ${STUCK} Send one result for each call.`);
    }
  },
};

export const repeatedId: RequestRule = {
  name: "repeated-id",
  severity: "error",
  description: "Two messages with one id. Where the backend sent them so, a warning.",
  *find({ turn: { messages }, seen }) {
    const places = new Map<string, number>();
    let wasAskedFor = false;
    for (const [place, message] of messages.entries()) {
      const { id, role } = message;
      wasAskedFor ||= role === "user" && messageText(message).includes("#duplicate-ids");
      const earlier = id ? places.get(id) : undefined;
      places.set(id, earlier ?? place);
      if (earlier === undefined) continue;
      const isBackends = seen?.repeatedIds.has(id) || (wasAskedFor && role === "assistant");
      yield (isBackends ? warning : error)(
        `messages[${earlier}] and messages[${place}] have the same id, ${show(id)}. A real backend merges messages by id, so one is lost. Give each message an id of its own.`,
      );
    }
  },
};

export const uncoveredInterrupt: RequestRule = {
  name: "uncovered-interrupt",
  severity: "error",
  description:
    "A `resume` that leaves out one of the run's interrupts. No `resume` at all, or an unknown id, is a warning.",
  *find(request) {
    const open = new Set(request.seen?.interrupts.map(({ id }) => id));
    const given = new Set(resumed(request));
    const [left] = [...open].filter((id) => !given.has(id));
    const unknown = request.seen ? [...given].filter((id) => !open.has(id)) : [];
    const fix = 'Send an entry for every interrupt, with the status "cancelled" for one that the user passed over.';
    if (unknown.length > 0)
      yield warning(
        `resume answers ${show(unknown[0])}, which is not open. A real backend may refuse it. Send the ids of the last run's interrupts.`,
      );
    if (left === undefined || commandOf(request.turn.body)) return;
    if (given.size === 0)
      yield warning(
        `The interrupt ${show(left)} is open, but the request has no resume. A real backend may refuse it. ${fix}`,
      );
    else if (given.size > unknown.length)
      yield error(`resume leaves out the interrupt ${show(left)}. A real backend refuses this, or asks again. ${fix}`);
  },
};

export const halfArguments: RequestRule = {
  name: "half-arguments",
  severity: "warning",
  description: "A call whose arguments are not JSON.",
  *find({ calls }) {
    for (const { name, args, place } of calls) {
      if (typeof args !== "string" || args.trim() === "" || parseOrText(args) !== args) continue;
      yield warning(
        `messages[${place}] calls ${show(name)} with ${show(args)}, which is not JSON. A model provider may refuse it. Leave out a call that was cut off.`,
      );
    }
  },
};

export const historyMissing: RequestRule = {
  name: "history-missing",
  severity: "warning",
  description: "Only its last message, though its thread waits for an answer to an `ask`.",
  *find({ turn: { route, messages }, seen }) {
    if (route.history !== "request" || !seen?.isAsking || messages.length !== 1 || messages[0]?.role !== "user") return;
    yield warning(
      "messages[0] is the only message, but the thread's last run asked a question. A backend that keeps no history cannot tell what it answers. Send the whole history.",
    );
  },
};
