// Finds the `ask` step that a user's message answers.
import { messageText } from "../../protocol/message-text.js";
import type { Turn } from "../../routes/turn.js";
import type { Choice } from "../../scenarios/matching.js";
import type { Picker } from "../../scenarios/picker.js";
import type { Scenario } from "../../scenarios/scenario.js";
import { readTriggers } from "../../scenarios/triggers.js";
import { allSteps } from "../../steps/index.js";
import { fold } from "../../text/keywords.js";
import { answerNameIn, isRenamed, resumeIdOf } from "../resume-ids.js";
import {
  asksByText,
  type Exchange,
  endsWithQuestion,
  exchangeOf,
  type Question,
  questionsOf,
  saidBefore,
  userMessageBefore,
} from "./exchange.js";
import { pickedAt, withExchange } from "./gathered-values.js";
import { goOn } from "./waiting-step.js";

/** Tells apart two branches that ask the same question. */
function isReachable(picker: Picker, turn: Turn, scenario: Scenario, resumeId: string, exchange: Exchange): boolean {
  const entry = picker.scenarios.entries.get(fold(scenario.name));
  const { stepPath = [] } =
    [...(scenario.script?.resumePoints.values() ?? [])].find((point) => point.resumeId === resumeId) ?? {};
  const gathered = withExchange(picker, turn, scenario, exchange);
  // A branch was taken at the exchange's first prompt or at its latest answer, and not at the message that comes now.
  const { messages } = turn;
  const pasts = [exchange.start, userMessageBefore(messages, userMessageBefore(messages, messages.length))].map(
    (place) => ({
      ...gathered,
      prompt: readTriggers(messageText(messages[place]), picker.scenarios).prompt,
    }),
  );
  return stepPath.every((step, index) => {
    const next = stepPath[index + 1];
    if (!entry || !next || !("if" in step)) return true;
    return pasts.some((past) => picker.holds(step.if, entry, past) === (step.then ?? []).includes(next));
  });
}

/** Whether a `text` step says the same words, so that the words alone do not show that the question was asked. */
function isAlsoText({ script }: Scenario, question: Question): boolean {
  const steps = [...allSteps(script?.definition ?? {})];
  return steps.some(({ step }) => "text" in step && endsWithQuestion([step.text].flat().join(""), question));
}

/** The scenario whose `ask` the last user message answers. `givenName` is the one that a header or the query names. */
export function answeredQuestion(picker: Picker, turn: Turn, givenName?: string): Choice | undefined {
  const { scenarios } = picker;
  const { messages } = turn;
  const said = saidBefore(messages, userMessageBefore(messages, messages.length));
  if (!said) return undefined;
  const answer = (scenario: Scenario, id: string): Choice => goOn(scenario, { ids: [id], reply: turn.prompt });
  const asker = answerNameIn(said.id) === undefined ? undefined : scenarios.byResumeId.get(resumeIdOf(said.id));
  if (asker) return answer(asker, said.id);

  // The client has renamed the message, so its text must tell, with the prompt that began the exchange.
  const candidates = [...scenarios.entries].flatMap(([key, { scenario }]) =>
    questionsOf(scenario).flatMap((question, index) => {
      if (!asksByText(said, question)) return [];
      const exchange = exchangeOf(scenarios, scenario, messages, index + 1);
      const picked = givenName ? fold(givenName) : pickedAt(picker, turn, exchange.start);
      // Nothing in the request shows a scenario that /__mock/next picked.
      const isLikely = picked === undefined && isRenamed(said.id) && question.parts.join("").trim().length > 3;
      if (picked !== key && !isLikely) return [];
      const wasReached = isReachable(picker, turn, scenario, question.resumeId, exchange);
      if (!wasReached && isAlsoText(scenario, question)) return [];
      const rank = [Number(picked === key), exchange.length, question.parts.join("").length, Number(wasReached)];
      return [{ scenario, question, rank }];
    }),
  );
  const [best] = candidates.sort((a, b) => b.rank.map((one, index) => one - (a.rank[index] ?? 0)).find(Boolean) ?? 0);
  return best && answer(best.scenario, best.question.resumeId);
}
