// Works out from a thread's messages which `ask` steps its user messages answer.
import type { Message } from "@ag-ui/core";
import { literalParts } from "../data/templates.js";
import { messageText, resumeIdOf } from "../routes/turn.js";
import { answerNameIn } from "../steps/ask.js";
import type { Scenario } from "./scenario.js";
import type { ScenarioIndex } from "./scenario-index.js";
import { readTriggers } from "./triggers.js";

/** An `ask` step of a scenario's script. */
export interface Question {
  resumeId: string;
  as: string | undefined;
  /** Its text around the placeholders. */
  parts: string[];
}

/** A scenario's part of a thread. */
export interface Exchange {
  /** The place of the user message that began it. */
  start: number;
  answers: Record<string, string>;
  /** How many user messages are answers. */
  length: number;
}

const known = new WeakMap<object, Question[]>();

export function questionsOf({ script }: Pick<Scenario, "script">): Question[] {
  if (!script?.kinds.has("ask")) return [];
  const questions =
    known.get(script) ??
    [...script.resumePoints].flatMap(([step, { resumeId }]) =>
      "ask" in step ? [{ resumeId, as: step.as, parts: literalParts(step.ask.trim()) }] : [],
    );
  known.set(script, questions);
  return questions;
}

/** Whether a text ends with a question. It may have more before it, because some clients join a run's messages. */
export function endsWithQuestion(text: string, { parts }: Question): boolean {
  const last = parts.at(-1) ?? "";
  let from = 0;
  for (const part of parts.slice(0, -1)) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  const whole = text.trimEnd();
  return whole.endsWith(last) && from <= whole.length - last.length;
}

/** Whether a message's id is not one that the mock made. */
export function isRenamed(id: string): boolean {
  return !/^msg_\w{12}$/.test(id) && answerNameIn(id) === undefined;
}

/** The place of the last user message before a place, or -1. A try that failed and was made again does not count. */
export function userMessageBefore(messages: Message[], place: number): number {
  const next = messages[place]?.role === "user" ? messageText(messages[place]) : undefined;
  let isAnswered = next === undefined;
  for (let at = place - 1; at >= 0; at--) {
    const message = messages[at];
    if (message?.role !== "user") isAnswered ||= message?.role === "tool" || messageText(message) !== "";
    else if (isAnswered || !wasTriedAgain(messageText(message), next)) return at;
  }
  return -1;
}

/** A scenario may answer with no text, so only a typed fault or the same words again show that a run failed. */
function wasTriedAgain(unanswered: string, next: string | undefined): boolean {
  return unanswered === next || /(^|\s)#[a-z]/i.test(unanswered);
}

/** The last thing that the assistant said between a user message and the one before it. */
export function saidBefore(messages: Message[], place: number): { id: string; text: string } | undefined {
  const between = messages.slice(userMessageBefore(messages, place) + 1, Math.max(0, place));
  const said = between.findLast((message) => message.role === "assistant" && messageText(message) !== "");
  return said && { id: String(said.id), text: messageText(said) };
}

/**
 * Walks back from the last user message for as long as each answers a question of this scenario, known by its message's
 * id or else by its text. Only the first `limit` questions count for the last message.
 */
export function exchangeOf(
  scenarios: ScenarioIndex,
  scenario: Scenario,
  messages: Message[],
  limit?: number,
): Exchange {
  const answers = new Map<string, string>();
  let questions = questionsOf(scenario).slice(0, limit);
  let start = userMessageBefore(messages, messages.length);
  let length = 0;
  for (let said = saidBefore(messages, start); said; said = saidBefore(messages, start)) {
    const { id, text } = said;
    const nameInId = scenario.resumeIds.includes(resumeIdOf(id)) ? answerNameIn(id) : undefined;
    const index = questions.findLastIndex((question) =>
      nameInId === undefined ? endsWithQuestion(text, question) : question.resumeId === resumeIdOf(id),
    );
    if (index < 0 && !(scenario.scriptFor && nameInId !== undefined)) break;
    const { prompt, name: leaves } = readTriggers(messageText(messages[start]), scenarios);
    if (leaves) break;
    const as = nameInId ?? questions[index]?.as;
    if (as && !answers.has(as)) answers.set(as, prompt.trim());
    // A script never goes backwards, so only the questions above this one can have come before it.
    questions = questions.slice(0, index);
    start = userMessageBefore(messages, start);
    length++;
  }
  return { start, length, answers: Object.fromEntries([...answers].reverse()) };
}
