import { reasonOf, stackOf } from "../core/data/validation.js";
import { Engine, type EngineSettings } from "../core/engine/engine.js";
import { listTools } from "../core/fixtures/listing.js";
import { fixtureTools } from "../core/fixtures/tools.js";
import type { Services } from "../core/responders/services.js";
import type { Servers } from "../features/mcp/client/servers.js";
import { type McpRoute, mcpRoute } from "../server/mcp-route.js";
import { realClock } from "./clock.js";
import { type Log, logRuns } from "./log.js";
import { ScenarioStore } from "./scenario-store.js";

export interface MockSettings extends Omit<EngineSettings, "scenarios" | "services" | "clock" | "onError"> {
  /** Undefined means ./responses, if it is there. */
  responses: string[] | undefined;
  /** The library's `scenarios` option. */
  scenarios?: Record<string, unknown>;
  /** Loads the client of the outside MCP servers, if there are any. */
  loadServers?(log: Log): Promise<Servers>;
  log: Log;
}

/** An engine over scenario folders, not yet listening anywhere. */
export interface LoadedMock {
  engine: Engine;
  store: ScenarioStore;
  mcp: McpRoute;
  /** Whether a request can make it use an outside service, with the user's credentials. */
  usesCredentials: boolean;
  log: Log;
  close(): Promise<void>;
}

/** Throws a LoadError if a scenario file is bad. */
export function loadMock({ responses, scenarios, loadServers, log, ...settings }: MockSettings): LoadedMock {
  const store = new ScenarioStore(responses, log, scenarios);
  let servers: Promise<Servers> | undefined;
  const services: Services = {
    fixtures: async () => fixtureTools(store.fixtures),
    listFixtures: () => listTools(store.fixtures),
    mcp: loadServers && (() => (servers ??= loadServers(log))),
  };
  const mcp = mcpRoute(() => store.fixtures);
  const engine = new Engine({
    ...settings,
    services,
    scenarios: () => store.scenarios,
    clock: realClock,
    onError: (error) => log("error", `The mock failed: ${reasonOf(error)}`, { stack: stackOf(error) }),
  });
  engine.listeners.add(logRuns(log));
  return {
    engine,
    store,
    mcp,
    usesCredentials: settings.divert !== undefined || loadServers !== undefined,
    log,
    async close() {
      store.close();
      engine.close();
      await Promise.all([mcp.close(), servers?.then((loaded) => loaded.close())]);
    },
  };
}
