// Where a conversation stands: which scenario a request goes on with, at which step, and with what reply.
import type { Responder } from "../../responders/responder.js";
import { forcedTool, type Turn } from "../../routes/turn.js";
import type { Choice } from "../../scenarios/matching.js";
import type { Picker } from "../../scenarios/picker.js";
import { fold } from "../../text/keywords.js";
import { answeredQuestion } from "./asked-question.js";
import { askingFirst, findCodeExchange } from "./code-questions.js";
import { withoutFailedTries } from "./failed-tries.js";
import { withEarlier } from "./gathered-values.js";
import { continued } from "./waiting-step.js";

/** What is known of a turn besides its messages. */
export interface Leads {
  /** Who would answer if the turn went on with nothing. */
  fresh(): Choice;
  /** The scenario that a header or the query names. */
  givenName: string | undefined;
  /** Set when the user or a tester has asked for something else, so that an open question is left. */
  leavesQuestion: boolean;
}

export interface Position {
  choice: Choice;
  /** The turn for a responder: with the reply, the answers so far and whether the latest approval was given. */
  turnFor(choice: Choice): Turn;
  /** Set when only a scenario's own code can tell whether the turn answers it. It then asks that code first. */
  askCodeFirst?(otherwise: Responder): Responder;
}

export function positionOf(picker: Picker, asked: Turn, { fresh, givenName, leavesQuestion }: Leads): Position {
  const turn = { ...asked, messages: withoutFailedTries(asked.messages, picker.scenarios) };
  const { continuation } = turn;
  const choice = continuation
    ? continued(picker, continuation, fresh)
    : ((leavesQuestion ? undefined : answeredQuestion(picker, turn, givenName)) ?? fresh());

  const goesOn = choice.by === "continuation";
  const inCode = forcedTool(turn) && !goesOn ? undefined : findCodeExchange(picker, turn, givenName && fold(givenName));
  const mayBeInCode = inCode && ((!goesOn && !continuation) || inCode.scenario === choice.responder);
  return {
    choice,
    turnFor: (chosen) => ({ ...withEarlier(picker, turn, chosen), messages: asked.messages }),
    askCodeFirst: mayBeInCode ? (otherwise) => askingFirst(picker, inCode, otherwise) : undefined,
  };
}
