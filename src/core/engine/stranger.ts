import { HttpError, notTrusted } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import { type ScenarioIndex, withoutRecordings } from "../scenarios/scenario-index.js";
import { type ChoiceSettings, chooseResponder, type Override, type Plan } from "./choose.js";

/** Chooses for a page that is not trusted. It gets canned answers, and nothing that came from a real backend. */
export function chooseForStranger(
  scenarios: ScenarioIndex,
  turn: Turn,
  next: Override,
  settings: ChoiceSettings,
): Plan {
  let isWithheld = false;
  try {
    isWithheld = !!chooseResponder(scenarios, turn, next, settings).responder.isFromBackend;
  } catch (error) {
    // A refusal may name recordings, so it is made again below, without them.
    if (!(error instanceof HttpError)) throw error;
  }
  if (isWithheld) throw notTrusted(turn.request, "a recording, or anything else that a real backend has said");
  return chooseResponder(withoutRecordings(scenarios), turn, next, settings);
}
