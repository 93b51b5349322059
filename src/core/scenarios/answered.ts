import { resumeIdOf, type Turn } from "../routes/turn.js";
import { answerNameIn } from "../steps/ask.js";
import { fold } from "../text/keywords.js";
import { goOn } from "./continuing.js";
import { pickedAt, withExchange } from "./earlier.js";
import type { Choice } from "./matching.js";
import type { Picker } from "./picker.js";
import {
  type Exchange,
  endsWithQuestion,
  exchangeOf,
  isRenamed,
  questionsOf,
  saidBefore,
  userMessageBefore,
} from "./questions.js";
import type { Scenario } from "./scenario.js";

/** Tells apart two branches that ask the same question. */
function isReachable(picker: Picker, turn: Turn, scenario: Scenario, resumeId: string, exchange: Exchange): boolean {
  const entry = picker.scenarios.entries.get(fold(scenario.name));
  const { stepPath = [] } =
    [...(scenario.script?.resumePoints.values() ?? [])].find((point) => point.resumeId === resumeId) ?? {};
  const past = withExchange(picker, turn, scenario, exchange);
  return stepPath.every((step, index) => {
    const next = stepPath[index + 1];
    if (!entry || !next || !("if" in step)) return true;
    return picker.holds(step.if, entry, past) === (step.then ?? []).includes(next);
  });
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
      if (!endsWithQuestion(said.text, question)) return [];
      const exchange = exchangeOf(scenarios, scenario, messages, index + 1);
      const picked = givenName ? fold(givenName) : pickedAt(picker, turn, exchange.start);
      // Nothing in the request shows a scenario that /__mock/next picked.
      const isLikely = picked === undefined && isRenamed(said.id) && question.parts.join("").trim().length > 3;
      if (picked !== key && !isLikely) return [];
      const rank = [
        Number(picked === key),
        exchange.length,
        question.parts.join("").length,
        Number(isReachable(picker, turn, scenario, question.resumeId, exchange)),
      ];
      return [{ scenario, question, rank }];
    }),
  );
  const [best] = candidates.sort((a, b) => b.rank.map((one, index) => one - (a.rank[index] ?? 0)).find(Boolean) ?? 0);
  return best && answer(best.scenario, best.question.resumeId);
}
