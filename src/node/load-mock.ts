import type { InstalledResponder } from "../core/engine/choose.js";
import { createEngine, type Engine, type EngineSettings } from "../core/engine/engine.js";
import { fixtureTools, isVisibleTo, listTools } from "../core/fixtures/tools.js";
import type { McpServers, Services } from "../core/responders/responder.js";
import type { Clock } from "../core/stream/clock.js";
import type { Stub } from "../core/stubs/stub.js";
import { reasonOf, stackOf } from "../core/text/messages.js";
import type { DeclaredThread } from "../core/threads/declared.js";
import { realClock } from "./clock.js";
import { type Log, logRequests, logRuns } from "./log.js";
import { ScenarioStore } from "./scenario-store.js";
import { timeLimit } from "./time-limit.js";

export interface Upstream extends InstalledResponder, Required<Pick<EngineSettings, "hidingFor">> {
  url: URL;
  /** Breaks off what is on its way to the backend. */
  close(): void;
}

export interface MockSettings
  extends Omit<
    EngineSettings,
    "scenarios" | "stubs" | "threads" | "ready" | "services" | "clock" | "onError" | "onWarning"
  > {
  /** Undefined means ./responses, if it is there. */
  responses: string[] | undefined;
  /** The library's `scenarios` option. */
  scenarios?: Record<string, unknown>;
  /** The library's `routes` option. */
  stubs?: Stub[];
  /** The library's `threads` option. */
  threads?: DeclaredThread[];
  clock?: Clock;
  /** A real backend, which gets the runs and the requests that the mock does not take. */
  upstream?: Upstream;
  /** Loads the client of the outside MCP servers, if there are any. */
  loadServers?(log: Log): Promise<McpServers>;
  log: Log;
}

/** An engine over scenario folders, not yet listening anywhere. */
export interface LoadedMock {
  engine: Engine;
  store: ScenarioStore;
  upstream: URL | undefined;
  /** Whether a request can make it use an outside service, with the user's credentials. */
  usesCredentials: boolean;
  log: Log;
  close(): Promise<void>;
}

/** Throws a LoadError if a scenario file is bad. Code files load later, and `store.loaded()` waits for them. */
export function loadMock({
  responses,
  scenarios,
  stubs = [],
  threads = [],
  upstream,
  loadServers,
  log,
  ...settings
}: MockSettings): LoadedMock {
  const store = new ScenarioStore(responses, log, scenarios);
  let servers: Promise<McpServers> | undefined;
  const services: Services = {
    fixtures: async () => fixtureTools(store.fixtures),
    listFixtures: () => listTools(new Map([...store.fixtures].filter(([, fixture]) => isVisibleTo("model", fixture)))),
    timeLimit,
    mcp: loadServers && (() => (servers ??= loadServers(log))),
  };
  const engine = createEngine({
    ...settings,
    ...(upstream && { responders: [upstream], hidingFor: upstream.hidingFor }),
    services,
    scenarios: () => store.scenarios,
    stubs: () => [stubs, ...store.stubs],
    threads: () => [...store.threads, ...threads],
    onWarning: (message) => log("warn", message),
    ready: () => store.ready(),
    clock: settings.clock ?? realClock,
    onError: (error) => log("error", `A run failed: ${reasonOf(error)}`, { stack: stackOf(error) }),
  });
  engine.parts.runs.listeners.add(logRuns(log));
  engine.parts.requests.listeners.add(logRequests(log));
  return {
    engine,
    store,
    upstream: upstream?.url,
    usesCredentials: !!engine.settings.responders?.length || loadServers !== undefined,
    log,
    async close() {
      store.close();
      upstream?.close();
      engine.parts.runs.close();
      await (await servers)?.close();
    },
  };
}
