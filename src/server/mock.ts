import { Engine, type EngineSettings } from "../core/engine.js";
import type { Scenario } from "../core/scenario/scenario.js";
import { type Log, logRuns } from "./log.js";
import { Shelf } from "./shelf.js";

export interface MockSettings extends Omit<EngineSettings, "library"> {
  /** Undefined means ./responses, if it is there. */
  responses: string[] | undefined;
  scenarios: Scenario[];
  log: Log;
}

/** An engine over scenario folders, not yet listening anywhere. */
export interface LoadedMock {
  engine: Engine;
  shelf: Shelf;
  log: Log;
  close(): Promise<void>;
}

/** Throws a LoadError if a scenario file is bad. */
export function loadMock({ responses, scenarios, log, ...settings }: MockSettings): LoadedMock {
  const shelf = new Shelf(responses, scenarios, log);
  const engine = new Engine({ ...settings, library: () => shelf.library });
  engine.listeners.add(logRuns(log));
  return {
    engine,
    shelf,
    log,
    async close() {
      shelf.close();
      engine.close();
    },
  };
}
