import bundledFiles from "agui-mock:responses";
import { type Controls, createControls } from "../core/controls.js";
import { Engine } from "../core/engine.js";
import { checkOptions, MOCK_OPTIONS, type MockOptions, scenariosOf, settingsOf } from "../core/options.js";
import { createLibrary } from "../core/scenario/library.js";
import type { Scenario } from "../core/scenario/scenario.js";
import { fields } from "../core/validation.js";
import { fetchFrom } from "./fetch.js";

export type { PausedRun } from "../core/controls.js";
export type { Run } from "../core/journal.js";
export { defineScenario, type MockOptions } from "../core/options.js";
export type { ScenarioDefinition as Scenario } from "../core/scenario/schema.js";

export interface BrowserMock extends Controls {
  /** Stands in for `fetch`. It answers every request itself, and never uses the network. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
}

let bundled: Scenario[] | undefined;

function warn(message: string): void {
  console.warn(`agui-mock: ${message}`);
}

/** A mock with no server, for a browser or for any test runner. */
export function createMock(options: MockOptions = {}): BrowserMock {
  checkOptions(fields(MOCK_OPTIONS), options);
  bundled ??= scenariosOf(bundledFiles, warn);
  const library = createLibrary(bundled, scenariosOf(options.scenarios ?? {}, warn));
  const engine = new Engine({ ...settingsOf(options), library: () => library });
  engine.listeners.add(({ durationMs, warnings }) => {
    if (durationMs !== undefined) for (const warning of warnings) warn(warning);
  });
  const { runs, paused } = createControls(engine);
  return { fetch: fetchFrom(engine), runs, paused };
}
