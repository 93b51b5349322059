import { answerRoute, NO_FOLLOW_UP_KEYWORD } from "../routes/answer.js";
import type { FaultKind } from "./fault.js";

export const disabled: FaultKind = {
  name: NO_FOLLOW_UP_KEYWORD,
  group: "answer",
  description: "On the answer route, the header has `followUpEnabled: false`.",
  goodUi: "Shows the answer, and no box for a follow-up.",
  change: (event, { turn }) =>
    turn.route === answerRoute && event.type === "CUSTOM" && event.name === "header"
      ? { ...event, value: { ...event.value, followUpEnabled: false } }
      : event,
};
