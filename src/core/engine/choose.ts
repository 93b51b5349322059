import { positionOf } from "../conversation/position/position.js";
import { type Fault, FaultError, parseFaults, withDefaults } from "../faults/parse.js";
import { isSameStep, stepAt } from "../faults/places.js";
import { APP_RESPONDER, appRequestOf } from "../fixtures/app-requests.js";
import { messageText } from "../protocol/message-text.js";
import { fittingRecording } from "../recordings/fitting-recording.js";
import { recordedApp } from "../recordings/recorded-app.js";
import type { Responder, Services } from "../responders/responder.js";
import { asksForNoFollowUps } from "../routes/answer.js";
import type { HttpError, MockRequest } from "../routes/http.js";
import { forcedTool, SUGGESTION_TOOL, type Turn } from "../routes/turn.js";
import { forcedChoice, toolMatch } from "../scenarios/frontend-tools.js";
import { type Choice, matched, named, noMatch } from "../scenarios/matching.js";
import { Picker } from "../scenarios/picker.js";
import { stepNamesOf } from "../scenarios/scenario.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { FRONTEND_TOOL, HELP, readTriggers } from "../scenarios/triggers.js";
import { ReplyInstead } from "../stream/timing.js";
import { percentDecoded } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import { helpNotice, mistakeNotice } from "./notices.js";
import { drawFaults, faultsIn, requestFaults } from "./request-faults.js";

const NEXT = "/__mock/next";

/** For the next run only. */
export interface Override {
  scenario?: string;
  faults?: string | string[];
}

/** A responder that may take a turn from the scenarios, such as a real backend or a model. */
export interface InstalledResponder extends Responder {
  /** The scenarios that may answer in its place, if not all of them. */
  narrow?(scenarios: ScenarioIndex): ScenarioIndex;
  /** Says why it takes a turn that `choice` would answer, or gives undefined to leave it. */
  claim(turn: Turn, choice: Choice, scenarios: ScenarioIndex): Pick<Choice, "why" | "warning"> | undefined;
}

export interface ChoiceSettings {
  services: Services;
  seed?: number | undefined;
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
  /** Those that strike. */
  faults: Fault[];
  /** Set when the turn could not use the override, which then waits for the next. */
  leavesOverride?: boolean;
  /** Which try this is, counted from 1, when `flaky` comes from the override and so holds for any prompt. */
  attempt?: number;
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
    [NEXT, next.scenario ?? ""],
    ["X-Mock-Scenario", decodeHeader(String(headers["x-mock-scenario"] ?? ""))],
    ["?scenario", query.get("scenario") ?? ""],
  ];
  return names.find(([, name]) => name);
}

/** Answers with an HTTP error, as a run that the journal keeps. */
export function refusing({ reply }: HttpError): Responder {
  return {
    name: "strict",
    respond: () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new ReplyInstead(reply)) }) }),
  };
}

function offerTo(responders: InstalledResponder[], turn: Turn, choice: Choice, scenarios: ScenarioIndex): Choice {
  for (const responder of responders) {
    const claim = responder.claim(turn, choice, scenarios);
    if (claim) return { responder, ...claim, by: "mock" };
  }
  return choice;
}

/** Throws a FaultError for a mistake in them, such as a step that the scenario does not have. */
function typedFaults(typed: string[], earlier: Fault[], { responder }: Choice, { route }: Turn): Fault[] {
  const faults = parseFaults(typed, "#", earlier);
  const steps = typed.length > 0 && "source" in responder ? stepNamesOf(responder, route) : undefined;
  for (const { kind, value } of steps ? faults.slice(earlier.length) : []) {
    const step = stepAt(value);
    if (step === undefined || steps?.some((name) => isSameStep(name, step))) continue;
    const known = steps?.length ? ` The steps of this run are ${steps.map(show).join(", ")}.` : "";
    const expected = `must be ${kind.value?.expected}, but is ${show(step)}.${known}`;
    throw new FaultError(`The value of #${kind.name} ${expected} For example: #${kind.name}=${kind.value?.example}`);
  }
  return faults;
}

function firstPromptOf({ messages, number, prompt }: Turn, scenarios: ScenarioIndex): string | undefined {
  if (number <= 1) return prompt;
  const first = messages.findIndex(({ role }) => role === "user");
  const isKnown = first < messages.findLastIndex(({ role }) => role === "user");
  return isKnown ? readTriggers(messageText(messages[first]), scenarios).prompt : undefined;
}

function noticed(turn: Turn, faults: Fault[]): string[] {
  const asksToDisable = (): boolean => asksForNoFollowUps(turn) || faults.some(({ kind }) => kind.group === "answer");
  return [
    turn.prompt.length > LONGEST_MATCHED &&
      `Only the first ${LONGEST_MATCHED} characters of the prompt were read for keywords and triggers.`,
    turn.route.history === "thread" &&
      asksToDisable() &&
      '"disabled" does nothing in a follow-up. Use it in the first question.',
    turn.request.warning,
  ].filter((warning) => typeof warning === "string");
}

/** Chooses who answers a turn, and with which faults. Throws an HttpError for a wrong header, query or override. */
export function chooseResponder(scenarios: ScenarioIndex, asked: Turn, next: Override, settings: ChoiceSettings): Plan {
  const triggers = readTriggers(asked.prompt, scenarios);
  const { prompt, argumentSize } = triggers;
  const read = { ...asked, prompt, argumentSize, shownHeaders: settings.showHeaders };
  read.firstPrompt = firstPromptOf(read, scenarios);
  // Where faults conflict, the override wins, then the request, then the scenario, then the mock's own setting.
  let faults = withDefaults(requestFaults(next.faults ?? [], NEXT), faultsIn(read.request));

  const picker = new Picker(scenarios, settings.services.timeLimit);
  const [where, name] = givenName(read.request, next) ?? ["#name", triggers.name];
  const forced = next.scenario || read.continuation ? undefined : forcedTool(read);
  const position = positionOf(picker, read, {
    fresh: () =>
      forced ? forcedChoice(scenarios, forced) : name ? byName(scenarios, name, where) : matched(picker, read),
    givenName: givenName(read.request, {})?.[1],
    leavesQuestion: (forced ?? triggers.name ?? next.scenario) !== undefined,
  });
  const isFromApp = appRequestOf(read) !== undefined;
  const ownChoice: Choice = isFromApp
    ? { responder: recordedApp(scenarios, appRequestOf(read)) ?? APP_RESPONDER, why: "__proxiedMCPRequest", by: "mock" }
    : fittingRecording(scenarios, read, position.choice);
  const choice = offerTo(settings.responders ?? [], read, ownChoice, scenarios);
  try {
    // Later requests of a turn still carry its prompt, but the faults typed there were for the first.
    if (!read.continuation && !isBackground(read)) faults = typedFaults(triggers.faults, faults, choice, read);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return {
      turn: read,
      responder: mistakeNotice(error.message),
      why: error.message,
      faults: [],
      leavesOverride: true,
    };
  }

  const askCodeFirst = choice.by === "mock" || next.scenario ? undefined : position.askCodeFirst;
  const refusal = settings.strict && choice.by === "nothing" && !read.continuation && noMatch(picker, read);
  if (refusal && !askCodeFirst) throw refusal;
  const usual = refusal ? refusing(refusal) : choice.responder;
  const responder = askCodeFirst?.(usual) ?? usual;
  const turn = position.turnFor(choice);
  if (responder.name === FRONTEND_TOOL) turn.match = toolMatch(turn, triggers.tool);
  turn.warnings = [...turn.warnings, ...noticed(turn, faults), ...picker.warnings];
  faults = drawFaults(
    withDefaults(withDefaults(faults, responder.faults ?? []), settings.faults),
    read.request,
    settings.seed,
  );
  const leavesOverride = next.scenario !== undefined && read.continuation !== undefined;
  return { responder, why: choice.why, warning: choice.warning, turn, faults, leavesOverride };
}
