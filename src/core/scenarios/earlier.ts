import { isRecord, parseOrText } from "../data/json.js";
import { APPROVAL_CALL, messageText, SURFACE, type Turn } from "../routes/turn.js";
import { approves, DECLINED } from "../steps/tool.js";
import { fold } from "../text/keywords.js";
import { type Choice, matched } from "./matching.js";
import type { Picker } from "./picker.js";
import { type Exchange, exchangeOf, isRenamed, questionsOf, userMessageBefore } from "./questions.js";
import type { Scenario } from "./scenario.js";
import { readTriggers } from "./triggers.js";

const MOST_TURNS_BACK = 20;

/** The name of the scenario that the user message at a place picked, as far as the request shows. */
export function pickedAt(picker: Picker, turn: Turn, place: number): string | undefined {
  const { prompt, name } = readTriggers(messageText(turn.messages[place]), picker.scenarios);
  const number = turn.messages.slice(0, place + 1).filter(({ role }) => role === "user").length;
  const choice = name ? undefined : matched(picker, { ...turn, prompt, number });
  return name ?? (choice?.by === "words" ? fold(choice.responder.name) : undefined);
}

/** Whether the latest approval since a place was given, in this request or in an earlier one. */
function isApproved({ continuation, messages }: Turn, start: number): boolean {
  if (continuation?.ids[0]?.includes(APPROVAL_CALL)) return approves(continuation);
  const result = messages
    .slice(start + 1)
    .findLast((message) => message.role === "tool" && String(message.toolCallId).startsWith(APPROVAL_CALL));
  const outcome = result && parseOrText(messageText(result));
  if (!result || !isRecord(outcome) || outcome.approved !== false) return result !== undefined;
  // A scenario's own result may have `approved: false`, as a credit check's does, but a UI's means that it declined.
  return !isRenamed(String(result.id)) && outcome.status !== DECLINED.status;
}

export function withExchange(
  picker: Picker,
  turn: Turn,
  scenario: Scenario,
  { start, length, answers }: Exchange,
): Turn {
  const entry = picker.scenarios.entries.get(fold(scenario.name));
  const first = length > 0 ? readTriggers(messageText(turn.messages[start]), picker.scenarios) : turn;
  const approved = isApproved(turn, start);
  const match = entry && picker.wordMatches([entry], first.prompt)[0]?.captured;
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
export function withEarlier(picker: Picker, turn: Turn, { responder, match, continuation }: Choice): Turn {
  if (match || !("source" in responder)) return { ...turn, match };
  if (!continuation)
    return withExchange(picker, turn, responder, { start: turn.messages.length, length: 0, answers: {} });
  const [id = ""] = continuation.ids;
  const past = id.startsWith(`${SURFACE}_`) ? turnOfSurface(picker, turn, responder) : turn;
  const asked = questionsOf(responder).findIndex(({ resumeId }) => id.endsWith(resumeId));
  const exchange = exchangeOf(picker.scenarios, responder, past.messages, asked < 0 ? undefined : asked + 1);
  const { prompt, messages } = turn;
  return { ...withExchange(picker, past, responder, exchange), prompt, messages, continuation };
}
