import { isRecord, parseOrText } from "../data/json.js";
import { continuationFrom } from "../routes/continuation.js";
import { APPROVAL_CALL, type Continuation, messageText, resumeIdOf, type Turn } from "../routes/turn.js";
import { answerNameIn } from "../steps/ask.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { type Choice, matched, named } from "./matching.js";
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
import { ACKNOWLEDGEMENT } from "./scenario-index.js";
import { readTriggers } from "./triggers.js";

function acknowledgement({ scenarios }: Picker, warning: string): Choice {
  return { ...named(scenarios, ACKNOWLEDGEMENT, "The mock"), why: "unknown id", by: "nothing", warning };
}

function goOn(responder: Scenario, continuation: Continuation): Choice {
  return { responder, why: "continues", by: "continuation", continuation };
}

/** A resume that names no interrupt can be placed only in a scenario that has just one. */
function resumedWithoutId(picker: Picker, continuation: Continuation, { responder }: Choice): Choice {
  const points = "source" in responder ? [...(responder.script?.resumePoints ?? [])] : [];
  const [id, other] = points.flatMap(([step, { resumeId }]) => ("interrupt" in step ? [resumeId] : []));
  if ("source" in responder && id && !other) return goOn(responder, { ...continuation, ids: [id] });
  return acknowledgement(picker, "The resume does not say which interrupt it answers, so no scenario could go on.");
}

/** Finds the scenario that waits for a tool result, a resume or an action. `byPrompt` is what the prompt would pick. */
export function continued(picker: Picker, continuation: Continuation, byPrompt: () => Choice): Choice {
  const { ids, replies = ids.map((id) => ({ id, reply: continuation.reply, status: continuation.status })) } =
    continuation;
  if (ids.length === 0) return resumedWithoutId(picker, continuation, byPrompt());
  const isAction = continuation.status === undefined && replies.length > 1;
  const waiter = ({ id }: { id: string }): Scenario | undefined => picker.scenarios.byResumeId.get(resumeIdOf(id));
  const scenario = (isAction ? replies.slice(0, 1) : replies).map(waiter).find(Boolean);
  if (!scenario) {
    const warning = `No scenario waits for ${show(ids[0])}: the id is from elsewhere, or the scenario has changed.`;
    return acknowledgement(picker, warning);
  }
  const own = replies.filter((reply) => waiter(reply) === scenario);
  const place = ({ id }: { id: string }): number => scenario.resumeIds.indexOf(resumeIdOf(id));
  // Of an action and a tool's result, the one that answers the later step is the new one.
  if (isAction) own.sort((a, b) => place(b) - place(a));
  const skipped = isAction ? undefined : replies.find((reply) => waiter(reply) !== scenario);
  const warning =
    skipped && `The resume's entry for ${show(skipped.id)} was skipped: ${show(scenario.name)} did not ask it.`;
  return { ...goOn(scenario, continuationFrom(own)), warning };
}

/** The name of the scenario that the user message at a place picked, as far as the request shows. */
export function pickedAt(picker: Picker, turn: Turn, place: number): string | undefined {
  const { prompt, name } = readTriggers(messageText(turn.messages[place]), picker.scenarios);
  const number = turn.messages.slice(0, place + 1).filter(({ role }) => role === "user").length;
  const choice = name ? undefined : matched(picker, { ...turn, prompt, number });
  return name ?? (choice?.by === "words" ? fold(choice.responder.name) : undefined);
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
        Number(isReachable(scenario, question.resumeId, exchange)),
      ];
      return [{ scenario, question, rank }];
    }),
  );
  const [best] = candidates.sort((a, b) => b.rank.map((one, index) => one - (a.rank[index] ?? 0)).find(Boolean) ?? 0);
  return best && answer(best.scenario, best.question.resumeId);

  /** Tells apart two branches that ask the same question. */
  function isReachable(scenario: Scenario, resumeId: string, exchange: Exchange): boolean {
    const entry = scenarios.entries.get(fold(scenario.name));
    const { stepPath = [] } =
      [...(scenario.script?.resumePoints.values() ?? [])].find((point) => point.resumeId === resumeId) ?? {};
    const past = withExchange(picker, turn, scenario, exchange);
    return stepPath.every((step, index) => {
      const next = stepPath[index + 1];
      if (!entry || !next || !("if" in step)) return true;
      return picker.holds(step.if, entry, past) === (step.then ?? []).includes(next);
    });
  }
}

export function withExchange(
  picker: Picker,
  turn: Turn,
  scenario: Scenario,
  { start, length, answers }: Exchange,
): Turn {
  const entry = picker.scenarios.entries.get(fold(scenario.name));
  const first = length > 0 ? readTriggers(messageText(turn.messages[start]), picker.scenarios) : turn;
  const result = turn.messages
    .slice(start + 1)
    .findLast((message) => message.role === "tool" && String(message.toolCallId).startsWith(APPROVAL_CALL));
  const outcome = result && parseOrText(messageText(result));
  const approved = result !== undefined && !(isRecord(outcome) && outcome.approved === false);
  const match = entry && picker.wordMatches([entry], first.prompt)[0]?.captured;
  return { ...turn, match, earlier: { answers, approved }, argumentSize: turn.argumentSize ?? first.argumentSize };
}

/** A copy of the turn, with what the chosen scenario has matched and been told so far. */
export function withEarlier(picker: Picker, turn: Turn, { responder, by, match, continuation }: Choice): Turn {
  if (match || !("source" in responder)) return { ...turn, match };
  const { messages } = turn;
  const asked = questionsOf(responder).findIndex(({ resumeId }) => continuation?.ids[0]?.endsWith(resumeId));
  const exchange =
    by === "continuation"
      ? exchangeOf(picker.scenarios, responder, messages, asked < 0 ? undefined : asked + 1)
      : { start: messages.length, length: 0, answers: {} };
  return withExchange(picker, { ...turn, continuation: continuation ?? turn.continuation }, responder, exchange);
}
