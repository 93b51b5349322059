import { type Fault, FaultError, parseFaults, requireFaults, withDefaults } from "../faults/parse.js";
import { APP_RESPONDER, appRequestOf } from "../fixtures/app-requests.js";
import type { Responder } from "../responders/responder.js";
import { HttpError, type MockRequest } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import { type Choice, continued, matched, named } from "../scenarios/matching.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { HELP, readTriggers } from "../scenarios/triggers.js";
import { percentDecoded } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { helpNotice, mistakeNotice } from "./notices.js";

/** For the next run only. */
export interface Override {
  scenario?: string;
  faults?: string | string[];
}

/** A responder that may take a turn from the scenarios, such as a real backend or a model. */
export interface InstalledResponder extends Responder {
  /** Says why it takes a turn that `choice` would answer, or gives undefined to leave it. */
  claim(turn: Turn, choice: Choice): Pick<Choice, "why" | "warning"> | undefined;
}

export interface ChoiceSettings {
  /** For every run. */
  faults: Fault[];
  /** They are asked in order. */
  responders?: InstalledResponder[];
}

/** All that is settled about a run before it starts. */
export interface Plan extends Omit<Choice, "by"> {
  /** Without the triggers that were in its prompt. */
  turn: Turn;
  faults: Fault[];
}

/** Faults that were not typed in the chat. A mistake in them is a 400. */
export function requestFaults(written: string | string[], where: string, earlier: Fault[] = []): Fault[] {
  return requireFaults(written, (message) => new HttpError(400, "invalid_fault", `${where}: ${message}`), earlier);
}

/** The faults that a request asks for by header or query. */
export function faultsIn({ headers, query }: MockRequest): Fault[] {
  return requestFaults(
    query.getAll("faults"),
    "?faults",
    requestFaults(headers["x-mock-faults"] ?? [], "X-Mock-Faults"),
  );
}

export function byName(scenarios: ScenarioIndex, name: string, where: string): Choice {
  if (fold(name) === HELP && !scenarios.entries.has(HELP))
    return { responder: helpNotice(scenarios), why: where, by: "mock" };
  return named(scenarios, name, where);
}

/** Header bytes arrive as Latin-1, so a name in another script comes percent-encoded or as raw UTF-8. */
function decodeHeader(value: string): string {
  return percentDecoded(value.replace(/[\x80-\xff]/g, (char) => `%${char.charCodeAt(0).toString(16)}`));
}

/** The scenario that a turn continues, names or matches. `typedName` is the one that its prompt names. */
function chooseScenario(scenarios: ScenarioIndex, turn: Turn, next: Override, typedName?: string): Choice {
  if (appRequestOf(turn) !== undefined) return { responder: APP_RESPONDER, why: "__proxiedMCPRequest", by: "mock" };
  if (turn.continuation) return continued(scenarios, turn.continuation.ids);
  const { headers, query } = turn.request;
  const [where, name] =
    Object.entries({
      "/__mock/next": next.scenario,
      "X-Mock-Scenario": decodeHeader(String(headers["x-mock-scenario"] ?? "")),
      "?scenario": query.get("scenario"),
      "#name": typedName,
    }).find(([, value]) => value) ?? [];
  return where && name ? byName(scenarios, name, where) : matched(scenarios, turn);
}

function offerTo(responders: InstalledResponder[], turn: Turn, choice: Choice): Omit<Choice, "by"> {
  for (const responder of responders) {
    const claim = responder.claim(turn, choice);
    if (claim) return { responder, ...claim };
  }
  return choice;
}

/** Chooses who answers a turn, and with which faults. Throws an HttpError for a wrong header, query or override. */
export function chooseResponder(scenarios: ScenarioIndex, asked: Turn, next: Override, settings: ChoiceSettings): Plan {
  const triggers = readTriggers(asked.prompt, scenarios);
  const turn = { ...asked, prompt: triggers.prompt };
  let faults = withDefaults(requestFaults(next.faults ?? [], "/__mock/next"), faultsIn(turn.request));
  const scenarioChoice = chooseScenario(scenarios, turn, next, triggers.name);
  try {
    // Later requests of a turn still carry its prompt, but the faults typed there were for the first.
    if (!turn.continuation && appRequestOf(turn) === undefined) faults = parseFaults(triggers.faults, "#", faults);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { turn, responder: mistakeNotice(error.message), why: error.message, faults: [] };
  }
  const choice = offerTo(settings.responders ?? [], turn, scenarioChoice);
  faults = withDefaults(withDefaults(faults, choice.responder.faults ?? []), settings.faults);
  return { ...choice, turn, faults };
}
