import { type Fault, FaultError, parseFaults, requireFaults, withDefaults } from "../faults/parse.js";
import { APP_RESPONDER, appRequestOf } from "../fixtures/app-requests.js";
import { fittingRecording } from "../recordings/fitting-recording.js";
import type { Responder, Services } from "../responders/responder.js";
import { HttpError, type MockRequest } from "../routes/http.js";
import { forcedTool, type Turn } from "../routes/turn.js";
import { answeredQuestion } from "../scenarios/answered.js";
import { askingFirst, type CodeExchange, findCodeExchange } from "../scenarios/code-questions.js";
import { continued } from "../scenarios/continuing.js";
import { withEarlier } from "../scenarios/earlier.js";
import { forcedChoice, toolMatch } from "../scenarios/frontend-tools.js";
import { type Choice, matched, named, noMatch } from "../scenarios/matching.js";
import { Picker } from "../scenarios/picker.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { FRONTEND_TOOL, HELP, readTriggers, type Triggers } from "../scenarios/triggers.js";
import { ReplyInstead } from "../stream/timing.js";
import { percentDecoded } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import { helpNotice, mistakeNotice } from "./notices.js";

/** The tool that CopilotKit forces when it wants suggestions. */
const SUGGESTION_TOOL = "copilotkitSuggest";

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
  services: Services;
  /** Headers whose values may be kept and printed. */
  showHeaders?: string[];
  /** A prompt that nothing matches is refused. */
  strict?: boolean;
  /** For every run. */
  faults: Fault[];
  /** They are asked in order. */
  responders?: InstalledResponder[];
}

/** All that is settled about a run before it starts. */
export interface Plan extends Pick<Choice, "responder" | "why" | "warning"> {
  /** Without the triggers that were in its prompt. */
  turn: Turn;
  faults: Fault[];
  /** Which try this is, counted from 1, when `flaky` comes from the override and so holds for any prompt. */
  attempt?: number;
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

/** Whether a request is the frontend's own doing, which what a user typed or a tester set up is not meant for. */
export function isBackground(turn: Turn): boolean {
  return appRequestOf(turn) !== undefined || forcedTool(turn) === SUGGESTION_TOOL;
}

/** A name from outside the prompt, and where it was given. */
function givenName({ headers, query }: MockRequest, next: Override): [where: string, name: string] | undefined {
  const names: [string, string][] = [
    ["/__mock/next", next.scenario ?? ""],
    ["X-Mock-Scenario", decodeHeader(String(headers["x-mock-scenario"] ?? ""))],
    ["?scenario", query.get("scenario") ?? ""],
  ];
  return names.find(([, name]) => name);
}

/** The scenario that a turn continues, forces, names or matches. */
function chooseScenario(picker: Picker, turn: Turn, next: Override, typed: Triggers): Choice {
  const { scenarios } = picker;
  if (appRequestOf(turn) !== undefined) return { responder: APP_RESPONDER, why: "__proxiedMCPRequest", by: "mock" };
  const given = givenName(turn.request, next);
  const fresh = (): Choice => {
    const [where, name] = given ?? ["#name", typed.name];
    return name ? byName(scenarios, name, where) : matched(picker, turn);
  };
  if (turn.continuation) {
    const choice = continued(picker, turn.continuation, fresh);
    return fittingRecording(scenarios, { ...turn, continuation: choice.continuation ?? turn.continuation }, choice);
  }
  const forced = next.scenario ? undefined : forcedTool(turn);
  if (forced) return forcedChoice(scenarios, forced);
  const leaves = typed.name !== undefined || next.scenario !== undefined;
  return (leaves ? undefined : answeredQuestion(picker, turn, given?.[1])) ?? fresh();
}

/** The scenario in code whose questions this turn may answer, unless the choice has ruled that out. */
function codeExchangeFor(picker: Picker, turn: Turn, { by, responder }: Choice): CodeExchange | undefined {
  if (forcedTool(turn) && by !== "continuation") return undefined;
  const name = givenName(turn.request, {})?.[1];
  const exchange = findCodeExchange(picker, turn, name && fold(name));
  return (by !== "continuation" && !turn.continuation) || exchange?.scenario === responder ? exchange : undefined;
}

function refusing({ reply }: HttpError): Responder {
  return {
    name: "strict",
    respond() {
      throw new ReplyInstead(reply);
    },
  };
}

function offerTo(responders: InstalledResponder[], turn: Turn, choice: Choice): Choice {
  for (const responder of responders) {
    const claim = responder.claim(turn, choice);
    if (claim) return { responder, ...claim, by: "mock" };
  }
  return choice;
}

/** Chooses who answers a turn, and with which faults. Throws an HttpError for a wrong header, query or override. */
export function chooseResponder(scenarios: ScenarioIndex, asked: Turn, next: Override, settings: ChoiceSettings): Plan {
  const triggers = readTriggers(asked.prompt, scenarios);
  const { prompt, argumentSize } = triggers;
  const read = { ...asked, prompt, argumentSize, shownHeaders: settings.showHeaders };
  // Where faults conflict, the override wins, then the request, then the scenario, then the mock's own setting.
  let faults = withDefaults(requestFaults(next.faults ?? [], "/__mock/next"), faultsIn(read.request));
  const picker = new Picker(scenarios, settings.services.timeLimit);
  const scenarioChoice = chooseScenario(picker, read, next, triggers);
  try {
    // Later requests of a turn still carry its prompt, but the faults typed there were for the first.
    if (!read.continuation && !isBackground(read)) faults = parseFaults(triggers.faults, "#", faults);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { turn: read, responder: mistakeNotice(error.message), why: error.message, faults: [] };
  }
  const choice = offerTo(settings.responders ?? [], read, scenarioChoice);
  const inCode = choice.by === "mock" || next.scenario ? undefined : codeExchangeFor(picker, read, choice);
  const refusal = settings.strict && choice.by === "nothing" && !read.continuation && noMatch(picker, read);
  if (refusal && !inCode) throw refusal;
  const { why, warning } = choice;
  const usual = refusal ? refusing(refusal) : choice.responder;
  const responder = inCode ? askingFirst(picker, inCode, usual) : usual;
  const turn = withEarlier(picker, read, choice);
  if (responder.name === FRONTEND_TOOL) turn.match = toolMatch(turn, triggers.tool);
  if (prompt.length > LONGEST_MATCHED)
    picker.warnings.add(
      `Only the first ${LONGEST_MATCHED} characters of the prompt were read for keywords and triggers.`,
    );
  turn.warnings = turn.warnings.concat(turn.request.warning ?? [], ...picker.warnings);
  faults = withDefaults(withDefaults(faults, responder.faults ?? []), settings.faults);
  return { responder, why, warning, turn, faults };
}
