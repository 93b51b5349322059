// When a client has renamed a question's message, only the function that asked it can say whose it was.

import { messageText } from "../../protocol/message-text.js";
import type { Responder } from "../../responders/responder.js";
import type { Turn } from "../../routes/turn.js";
import type { Picker } from "../../scenarios/picker.js";
import type { Scenario } from "../../scenarios/scenario.js";
import { readTriggers } from "../../scenarios/triggers.js";
import { isRenamed } from "../resume-ids.js";
import { endsWithQuestion, questionsOf, saidBefore, userMessageBefore } from "./exchange.js";
import { pickedAt, withExchange } from "./gathered-values.js";

const MOST_ANSWERS = 20;

/** A scenario in code that an earlier user message picked. */
export interface CodeExchange {
  scenario: Scenario;
  /** The messages that the places count in. */
  messages: Turn["messages"];
  start: number;
  /** The places of the user messages since, which may be its answers. */
  places: number[];
}

/** The nearest one, unless the messages' ids show that it asks nothing now. */
export function findCodeExchange(picker: Picker, turn: Turn, givenName?: string): CodeExchange | undefined {
  const { messages } = turn;
  const { entries } = picker.scenarios;
  const places: number[] = [];
  for (let place = userMessageBefore(messages, messages.length); places.length < MOST_ANSWERS; ) {
    const said = saidBefore(messages, place);
    if (!said || !isRenamed(said.id)) return undefined;
    if (places.length === 0 && ![...entries.values()].some(({ scenario }) => scenario.scriptFor)) return undefined;
    if (readTriggers(messageText(messages[place]), picker.scenarios).name) return undefined;
    places.unshift(place);
    place = userMessageBefore(messages, place);
    const scenario = place < 0 ? undefined : entries.get(givenName ?? pickedAt(picker, turn, place) ?? "")?.scenario;
    if (scenario?.scriptFor) return { scenario, messages, start: place, places };
  }
  return undefined;
}

/** Calls the function as each earlier request did. Gives the turn with its answers, if it asked before each message. */
async function replay(
  picker: Picker,
  turn: Turn,
  { scenario, start, places }: CodeExchange,
): Promise<Turn | undefined> {
  const answers: Record<string, string> = {};
  const promptAt = (place: number): string => readTriggers(messageText(turn.messages[place]), picker.scenarios).prompt;
  const gathered = (past: Turn): Turn =>
    withExchange(picker, past, scenario, { start, answers, length: places.length });
  const asked = new Set<string>();
  let past: Turn = { ...turn, prompt: promptAt(start), continuation: undefined };
  for (const place of places) {
    const messages = turn.messages.slice(0, userMessageBefore(turn.messages, place) + 1);
    const script = await scenario.scriptFor?.(gathered({ ...past, messages })).catch(() => undefined);
    const text = saidBefore(turn.messages, place)?.text ?? "";
    const question = questionsOf({ script }).find((one) => !asked.has(one.resumeId) && endsWithQuestion(text, one));
    if (!question) return undefined;
    asked.add(question.resumeId);
    const prompt = promptAt(place);
    if (question.as) answers[question.as] = prompt;
    past = { ...turn, prompt, continuation: { ids: [question.resumeId], reply: prompt } };
  }
  return gathered(turn.continuation ? turn : past);
}

/** A responder that gives the turn to the function if it turns out to be an answer, and otherwise to `usual`. */
export function askingFirst(picker: Picker, exchange: CodeExchange, usual: Responder): Responder {
  return {
    ...usual,
    async *respond(turn, context) {
      const answered = await replay(picker, { ...turn, messages: exchange.messages }, exchange);
      if (answered) context.services.reassign(exchange.scenario.name, "continues");
      yield* answered
        ? exchange.scenario.respond({ ...answered, messages: turn.messages }, context)
        : usual.respond(turn, context);
    },
  };
}
