import { type Fault, FaultError, parseFaults, withDefaults } from "../faults/parse.js";
import { appRequestOf, PROXY } from "../fixtures/app-requests.js";
import type { MockRequest } from "../request.js";
import { HttpError } from "../routes/http.js";
import { percentDecoded } from "../routes/index.js";
import type { Turn } from "../routes/turn.js";
import { type Choice, continued, matched, named } from "../scenarios/matching.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { HELP, readTriggers } from "../scenarios/triggers.js";
import { fold } from "../text/keywords.js";
import { helpNotice, mistakeNotice } from "./notices.js";

/** For the next run only. */
export interface Override {
  scenario?: string;
  faults?: string | string[];
}

export interface PlanSettings {
  /** For every run. */
  faults: Fault[];
  /** Lets a live source take a turn from the scenario that was chosen. */
  divert?(choice: Choice, turn: Turn): Choice | undefined;
}

/** What will answer a turn. */
export interface Plan extends Choice {
  faults: Fault[];
}

/** Faults that were not typed in the chat. A mistake in them is a 400. */
export function requiredFaults(written: string | string[], where: string, earlier: Fault[] = []): Fault[] {
  try {
    return parseFaults(written, "", earlier);
  } catch (error) {
    throw error instanceof FaultError ? new HttpError(400, "invalid_fault", `${where}: ${error.message}`) : error;
  }
}

export function byName(scenarios: ScenarioIndex, name: string, where: string): Choice {
  if (fold(name) === HELP && !scenarios.entries.has(HELP))
    return { scenario: helpNotice(scenarios), why: where, by: "mock" };
  return named(scenarios, name, where);
}

/** Header bytes arrive as Latin-1, so a name in another script comes percent-encoded or as raw UTF-8. */
function decodeHeader(value: string): string {
  return percentDecoded(value.replace(/[\x80-\xff]/g, (char) => `%${char.charCodeAt(0).toString(16)}`));
}

/** Chooses the scenario and the faults, and takes the triggers out of `turn.prompt`. */
export function chooseResponder(
  scenarios: ScenarioIndex,
  turn: Turn,
  request: MockRequest,
  next: Override,
  settings: PlanSettings,
): Plan {
  const { headers, query } = request;
  const { prompt, name, faults: typed } = readTriggers(turn.prompt, scenarios);
  turn.prompt = prompt;

  let faults = requiredFaults(headers["x-mock-faults"] ?? [], "X-Mock-Faults");
  faults = requiredFaults(query.getAll("faults"), "?faults", faults);
  faults = withDefaults(requiredFaults(next.faults ?? [], "/__mock/next"), faults);

  const [where, given] =
    Object.entries({
      "/__mock/next": next.scenario,
      "X-Mock-Scenario": decodeHeader(String(headers["x-mock-scenario"] ?? "")),
      "?scenario": query.get("scenario"),
      "#name": name,
    }).find(([, value]) => value) ?? [];
  let choice: Choice;
  // A proxied request still carries the last question, which it is not asking.
  const isProxied = appRequestOf(turn) !== undefined;
  if (isProxied) choice = { scenario: PROXY, why: "__proxiedMCPRequest", by: "mock" };
  else if (turn.continuation) choice = continued(scenarios, turn.continuation.ids);
  else choice = where && given ? byName(scenarios, given, where) : matched(scenarios, turn);

  try {
    // The prompt is still there when a run continues, but its faults were for the turn's first run.
    if (!turn.continuation && !isProxied) faults = parseFaults(typed, "#", faults);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { scenario: mistakeNotice(error.message), why: error.message, by: "mock", faults: [] };
  }
  choice = settings.divert?.(choice, turn) ?? choice;
  if (choice.warning) turn.warnings.push(choice.warning);
  return { ...choice, faults: withDefaults(withDefaults(faults, choice.scenario.standingFaults), settings.faults) };
}
