// Works out from a thread's messages what a scenario has matched and been told in its earlier runs.
import { isRecord } from "../../data/json.js";
import { messageText } from "../../protocol/message-text.js";
import type { Turn } from "../../routes/turn.js";
import { type Choice, matched } from "../../scenarios/matching.js";
import type { Picker } from "../../scenarios/picker.js";
import { couldGive } from "../../scenarios/resume-path.js";
import type { Scenario } from "../../scenarios/scenario.js";
import { readTriggers } from "../../scenarios/triggers.js";
import { fold } from "../../text/keywords.js";
import { DECLINED, isYes, verdictOf } from "../approval.js";
import { replyIn } from "../replies.js";
import { APPROVAL_CALL, isRenamed, resumeIdOf, SURFACE } from "../resume-ids.js";
import { type Exchange, exchangeOf, questionsOf, userMessageBefore } from "./exchange.js";

const MOST_TURNS_BACK = 20;

/** The name of the scenario that the user message at a place picked, as far as the request shows. */
export function pickedAt(picker: Picker, turn: Turn, place: number): string | undefined {
  const { prompt, name } = readTriggers(messageText(turn.messages[place]), picker.scenarios);
  const number = turn.messages.slice(0, place + 1).filter(({ role }) => role === "user").length;
  const choice = name ? undefined : matched(picker, { ...turn, prompt, number });
  return name ?? (choice?.by === "words" ? fold(choice.responder.name) : undefined);
}

/** Whether the latest approval since a place was given, in this request or in an earlier one. */
function isApproved({ continuation, messages }: Turn, { script }: Scenario, start: number): boolean {
  if (continuation?.ids[0]?.includes(APPROVAL_CALL)) return isYes(continuation);
  // The history has the UI's reply if it answered the call, and the mock's own result if it answered the interrupt.
  const result = messages
    .slice(start + 1)
    .findLast((message) => message.role === "tool" && String(message.toolCallId).startsWith(APPROVAL_CALL));
  if (!result) return false;
  const given = replyIn(result);
  const { id, reply, error } = given;
  if (!isRenamed(String(result.id))) return !couldGive(DECLINED, reply);
  if (isYes(given)) return true;
  if (error !== undefined || verdictOf(reply) === false) return false;
  // The client has renamed the message, so only its content can show that it is the result which a yes gives.
  const [step] = [...(script?.resumePoints ?? [])].find(([, { resumeId }]) => resumeId === resumeIdOf(id)) ?? [];
  const written = step && "tool" in step ? step.result : "{{unknown}}";
  return typeof written === "string" && /^\{\{.*\}\}$/.test(written) ? isRecord(reply) : couldGive(written, reply);
}

export function withExchange(
  picker: Picker,
  turn: Turn,
  scenario: Scenario,
  { start, length, answers }: Exchange,
): Turn {
  const entry = picker.scenarios.entries.get(fold(scenario.name));
  const first = length > 0 ? readTriggers(messageText(turn.messages[start]), picker.scenarios) : turn;
  const approved = isApproved(turn, scenario, start);
  const match = entry && picker.wordMatches([entry], first.prompt, turn.route.name)[0]?.captured;
  return { ...turn, match, earlier: { answers, approved }, argumentSize: turn.argumentSize ?? first.argumentSize };
}

/** A surface stays on screen, so the turn that drew it need not be the last. */
function turnOfSurface(picker: Picker, turn: Turn, scenario: Scenario): Turn {
  let end = turn.messages.length;
  for (let back = 0; back < MOST_TURNS_BACK && end > 0; back++) {
    const messages = turn.messages.slice(0, end);
    end = userMessageBefore(messages, end);
    const { start } = exchangeOf(picker.scenarios, scenario, messages);
    if (pickedAt(picker, turn, start) !== fold(scenario.name)) continue;
    return { ...turn, messages, prompt: readTriggers(messageText(messages[end]), picker.scenarios).prompt };
  }
  return turn;
}

/** A copy of the turn, with what the chosen scenario has matched and been told so far. */
export function withEarlier(picker: Picker, turn: Turn, { responder, match, words, continuation }: Choice): Turn {
  if (match || !("source" in responder)) return { ...turn, match, matchedWords: words };
  if (!continuation)
    return withExchange(picker, turn, responder, { start: turn.messages.length, length: 0, answers: {} });
  const [id = ""] = continuation.ids;
  const past = id.startsWith(`${SURFACE}_`) ? turnOfSurface(picker, turn, responder) : turn;
  const asked = questionsOf(responder).findIndex(({ resumeId }) => id.endsWith(resumeId));
  const exchange = exchangeOf(picker.scenarios, responder, past.messages, asked < 0 ? undefined : asked + 1);
  const { prompt, messages } = turn;
  return { ...withExchange(picker, past, responder, exchange), prompt, messages, continuation };
}
