import type { Message } from "@ag-ui/core";
import { faultKind } from "../../faults/index.js";
import { messageText } from "../../protocol/message-text.js";
import type { ScenarioIndex } from "../../scenarios/scenario-index.js";
import { readTriggers } from "../../scenarios/triggers.js";
import { resumeIdOf } from "../resume-ids.js";
import { endsWithQuestion, questionsOf, type Said } from "./exchange.js";

/** Whether a message has a question's id, but only the start of its text. */
function isCutOff({ id, text }: Said, { byResumeId }: ScenarioIndex): boolean {
  const asker = byResumeId.get(resumeIdOf(id));
  const question = asker && questionsOf(asker).find(({ resumeId }) => resumeId === resumeIdOf(id));
  if (!question || endsWithQuestion(text, question)) return false;
  const [start = "", ...more] = question.parts;
  // Any other text means that the file has been edited since.
  return start.startsWith(text) || (more.length > 0 && text.startsWith(start));
}

function hasFailed(question: Message, answer: Message[], next: Message, scenarios: ScenarioIndex): boolean {
  const typed = messageText(question);
  const last = answer.findLast((message) => message.role === "assistant" && messageText(message) !== "");
  if (!last) {
    const isUnanswered = answer.every((message) => message.role !== "tool" && messageText(message) === "");
    // A scenario may answer with no text, so only a trigger or the same words again show that a run failed.
    return isUnanswered && (typed === messageText(next) || /(^|\s)#[a-z]/i.test(typed));
  }
  const said = { id: String(last.id), text: messageText(last) };
  if (isCutOff(said, scenarios)) return true;
  const { faults } = readTriggers(typed, scenarios);
  // A fault with a chance may not have struck, and a late one leaves the next question whole.
  if (!faults.some((fault) => faultKind(fault.split("=")[0] ?? "")?.group === "ending" && !fault.includes("@")))
    return false;
  const questions = [...scenarios.entries.values()].flatMap(({ scenario }) => questionsOf(scenario));
  return !questions.some((one) => endsWithQuestion(said.text, one));
}

/** The messages without each try that failed and what it got, so that the next try goes on from the same place. */
export function withoutFailedTries(messages: Message[], scenarios: ScenarioIndex): Message[] {
  const kept: Message[] = [];
  let asked = -1;
  for (const message of messages) {
    const question = message.role === "user" ? kept[asked] : undefined;
    if (question && hasFailed(question, kept.slice(asked + 1), message, scenarios)) kept.length = asked;
    if (message.role === "user") asked = kept.length;
    kept.push(message);
  }
  return kept;
}
