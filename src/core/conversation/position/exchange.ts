// Works out from a thread's messages which `ask` steps its user messages answer.
import type { Message } from "@ag-ui/core";
import { literalParts } from "../../data/templates.js";
import { messageText } from "../../protocol/message-text.js";
import type { Scenario } from "../../scenarios/scenario.js";
import type { ScenarioIndex } from "../../scenarios/scenario-index.js";
import { readTriggers } from "../../scenarios/triggers.js";
import { answerNameIn, isRenamed, resumeIdOf } from "../resume-ids.js";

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

/** Something that the assistant said. */
export interface Said {
  id: string;
  text: string;
}

/** Whether a message whose id is no question's asks one all the same, because the client has renamed or joined it. */
export function asksByText({ id, text }: Said, question: Question): boolean {
  const [start] = question.parts;
  // A message that has kept the id of a `text` step is a question only if one has been joined to its end.
  const isPlainText = !isRenamed(id) && !!start && text.trimStart().startsWith(start);
  return !isPlainText && endsWithQuestion(text, question);
}

/** The place of the last user message before a place, or -1. */
export function userMessageBefore(messages: Message[], place: number): number {
  let at = place - 1;
  while (at >= 0 && messages[at]?.role !== "user") at--;
  return Math.max(at, -1);
}

/** The last thing that the assistant said between a user message and the one before it. */
export function saidBefore(messages: Message[], place: number): Said | undefined {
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
      nameInId === undefined ? asksByText({ id, text }, question) : question.resumeId === resumeIdOf(id),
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
