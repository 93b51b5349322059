import { badField, badPart, commandResume, missingId, otherProtocol } from "./body.js";
import { callsIn } from "./calls.js";
import { followUpDisabled, unknownConversation, wrongToken } from "./follow-up.js";
import {
  answeredTwice,
  halfArguments,
  historyMissing,
  repeatedId,
  unansweredCall,
  uncoveredInterrupt,
  unknownCall,
} from "./history.js";
import type { Judged, RequestProblem, RequestRule } from "./rule.js";

/** Every rule that a request for a run is held to. */
export const REQUEST_RULES: readonly RequestRule[] = [
  ...[unansweredCall, unknownCall, answeredTwice, repeatedId, uncoveredInterrupt, wrongToken, followUpDisabled],
  ...[badPart, halfArguments, historyMissing, unknownConversation, missingId, badField, commandResume, otherProtocol],
];

/** A history that breaks a rule in every turn would otherwise fill the journal. */
const MOST_OF_A_KIND = 5;

/** What is wrong with a request, errors first. */
export function problemsOf(turn: Judged["turn"], seen: Judged["seen"]): RequestProblem[] {
  const request = { turn, seen, ...callsIn(turn.messages) };
  const found = { error: [] as RequestProblem[], warning: [] as RequestProblem[] };
  for (const { name, find } of REQUEST_RULES) {
    const counts = { error: 0, warning: 0 };
    for (const { severity, message } of find(request))
      if (counts[severity]++ < MOST_OF_A_KIND) found[severity].push({ rule: name, severity, message });
  }
  return [...found.error, ...found.warning];
}
