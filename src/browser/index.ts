import bundled from "agui-mock:scenarios";
import { fields } from "../core/data/validation.js";
import { type Controls, createControls } from "../core/engine/controls.js";
import { createEngine } from "../core/engine/engine.js";
import { createWarningFilter } from "../core/engine/new-warnings.js";
import { checkOptions, declaredIn, MOCK_OPTIONS, type MockOptions, settingsOf } from "../core/engine/options.js";
import { fixtureNameOf } from "../core/fixtures/manifest.js";
import { readInline } from "../core/loading/inline.js";
import type { FixtureTools } from "../core/responders/responder.js";
import { createScenario, type Scenario } from "../core/scenarios/scenario.js";
import { createIndex } from "../core/scenarios/scenario-index.js";
import { pageClock } from "../core/stream/clock.js";
import { fetchFrom } from "./fetch.js";

export type { PausedRun } from "../core/engine/controls.js";
export type { MockOptions } from "../core/engine/options.js";
export type { OtherRequest, Run } from "../core/engine/run.js";
export { defineScenario } from "../core/loading/inline.js";
export type { CodeScenario, ScenarioDefinition as Scenario } from "../core/scenarios/schema.js";
export type { ScenarioValues } from "../core/steps/values.js";

export interface BrowserMock extends Controls {
  /** Stands in for `fetch`. It answers every request itself, and never uses the network. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
}

function warn(message: string): void {
  console.warn(`agui-mock: ${message}`);
}

function bundledScenarios(): Scenario[] {
  const long = bundled.long.map(
    (listing): Scenario => ({
      ...listing,
      source: "bundled",
      resumeIds: [],
      async *respond(turn, context) {
        const { longAnswer } = await import("./long-answers.js");
        yield* createScenario(listing.name, "bundled", longAnswer(listing.name)).respond(turn, context);
      },
    }),
  );
  return [...bundled.scenarios.map(({ name, definition }) => createScenario(name, "bundled", definition)), ...long];
}

/** A mock with no server, for a browser or for any test runner. */
export function createMock(options: MockOptions = {}): BrowserMock {
  checkOptions(fields(MOCK_OPTIONS), options);
  const { scenarios, stubs, threads, fixtureFiles } = readInline(options.scenarios ?? {}, bundled.fixtures, warn);
  const index = createIndex(bundledScenarios(), scenarios);
  const declared = declaredIn(options, warn);
  const layers = [declared.stubs, stubs];
  let tools: FixtureTools | undefined;
  const fixtures = async (): Promise<FixtureTools> => {
    tools ??= (await import("./fixtures.js")).loadFixtures(fixtureFiles, warn);
    return tools;
  };
  const engine = createEngine({
    ...settingsOf(options),
    scenarios: () => index,
    stubs: () => layers,
    threads: () => [...threads, ...declared.threads],
    onWarning: warn,
    services: { fixtures },
    clock: pageClock,
    onError: (error) => console.error("agui-mock: a run failed.", error),
  });
  const newWarnings = createWarningFilter();
  engine.parts.runs.listeners.add((run) => {
    if (run.durationMs !== undefined) for (const warning of newWarnings(run)) warn(warning);
  });
  const fixtureNames = (): string[] => [
    ...bundled.fixtures,
    ...[...fixtureFiles.keys()].flatMap((path) => fixtureNameOf(path) ?? []),
  ];
  return { fetch: fetchFrom(engine), ...createControls(engine, { fixtureNames, warn }).controls };
}
