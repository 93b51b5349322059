import { asksForSuggestions, CopilotKit, type RequestExtras, type RunOrder } from "../copilotkit/copilotkit.js";
import type { EndRun } from "../copilotkit/thread-run.js";
import { applyFaults } from "../faults/apply.js";
import { HttpError, type MockRequest, parseBody } from "../routes/http.js";
import { noSuchRoute } from "../routes/index.js";
import { sampleEvents } from "../scenarios/scenario.js";
import { namedAgents, type ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Sink } from "../stream/delivery.js";
import { freshIds, seededIds } from "../text/ids.js";
import { ActiveRuns, type RunSettings } from "./active-runs.js";
import { type ChoiceSettings, chooseResponder, type Override, type Plan } from "./choose.js";
import { Journal } from "./journal.js";
import { Attempts, NextRun } from "./memory.js";
import { Overlay } from "./overlay.js";
import { RequestLog } from "./request-log.js";
import { Router, type RouterSettings } from "./router.js";
import { sendStub } from "./send-stub.js";

export interface EngineSettings extends ChoiceSettings, RunSettings, RouterSettings {
  /** Asked at every request, because folders reload. */
  scenarios(): ScenarioIndex;
  /** A server awaits this before each request, because some files take time to load. */
  ready?(): Promise<void>;
  /** Infinity is instant. */
  speed: number;
  /** More agents for a CopilotKit app to find. */
  agents?: string[];
}

/** What the engine works with. A run depends on none of what these remember, unless a tester asks for that. */
export interface EngineParts {
  router: Router;
  journal: Journal;
  requests: RequestLog;
  runs: ActiveRuns;
  overlay: Overlay;
  next: NextRun;
  attempts: Attempts;
  copilotKit: CopilotKit;
}

/** The bundled scenario with one step of each kind, from which a fault takes the events that a run lacks. */
const SAMPLER = "sampler";

/** Answers requests, on any runtime. */
export class Engine {
  readonly settings: EngineSettings;
  readonly parts: EngineParts;

  constructor(settings: EngineSettings, parts: EngineParts) {
    this.settings = settings;
    this.parts = parts;
  }

  /** Starts the reply to any request, or throws an HttpError. Call the result when the client leaves. */
  handle(request: MockRequest, sink: Sink, extras: RequestExtras = {}): () => void {
    try {
      const destination = this.parts.router.find(request);
      if (destination.kind === "run") return this.answer(request, destination, sink);
      if (destination.kind === "copilotkit")
        return this.parts.copilotKit.handle(destination.call, request, extras, sink, this);
      if (destination.kind === "stub")
        return sendStub(destination.answer, request, sink, { ...this.parts, clock: this.settings.clock });
      throw (destination.kind === "unknown" && destination.refusal) || noSuchRoute(request);
    } catch (error) {
      throw this.refused(request, error);
    }
  }

  /** Adds a refusal to the list of requests, and gives the error back. */
  refused(request: MockRequest, error: unknown): unknown {
    if (error instanceof HttpError) this.parts.requests.add(request, error.status, error);
    return error;
  }

  /** Forgets what has happened: the threads, the runs, the other requests and `#flaky`'s counts. */
  forget({ keepsGoing = true } = {}): void {
    const { journal, requests, attempts, copilotKit } = this.parts;
    // The threads go first, because that ends the runs whose clients have left.
    copilotKit.threads.clear(keepsGoing);
    journal.clear(keepsGoing);
    requests.clear();
    attempts.clear();
  }

  /** request → turn → responder → events → faults → paced bytes */
  answer(request: MockRequest, { route, params, body, adapt }: RunOrder, sink: Sink): EndRun {
    const { settings } = this;
    const { speed, seed } = settings;
    const { runs, next, attempts } = this.parts;
    const scenarios = settings.scenarios();
    const newId = seed === undefined ? freshIds : seededIds(`${seed} ${request.path} ${request.body}`);

    const asked = { ...route.read(body ?? parseBody(request.body), params, newId), request };
    const choose = (override: Override): Plan => chooseResponder(scenarios, asked, override, settings);
    // A tester's override is for the user's next message, which a request for suggestions may come before.
    const plan = asksForSuggestions(asked) ? choose({}) : next.applyTo(asked, choose);
    const { turn, responder, faults } = plan;
    const { services, send } = runs.open(plan);
    const context = { newId, seed, services, hasFaults: faults.length > 0, isInstant: speed === Infinity };
    const answer = responder.respond(turn, context);
    const usual = { speed, seeded: seed !== undefined, live: responder.live, cors: true, leastGap: 0, wait: 0 };
    const { events, delivery } = applyFaults(adapt?.(answer) ?? answer, usual, faults, {
      turn,
      newId,
      sampleEvents: (type) => sampleEvents(type, scenarios.bundled.get(SAMPLER)?.script, turn, newId),
      attempt: (period) => plan.attempt ?? attempts.count(`${route.name} ${turn.prompt}`, period),
    });
    return send(events, delivery, sink);
  }
}

/** An engine whose parts are its own. */
export function createEngine(given: EngineSettings): Engine {
  const overlay = new Overlay();
  const settings = {
    ...given,
    scenarios: () => overlay.over(given.scenarios()),
    stubs: () => [...overlay.stubs, ...given.stubs()],
  };
  const agents = (): string[] => [
    ...new Set(["default", ...(settings.agents ?? []), ...namedAgents(settings.scenarios())]),
  ];
  const journal = new Journal(settings);
  return new Engine(settings, {
    router: new Router(settings, agents),
    journal,
    requests: new RequestLog(settings),
    runs: new ActiveRuns(journal, settings),
    overlay,
    next: new NextRun(settings.scenarios),
    attempts: new Attempts(),
    copilotKit: new CopilotKit({ ...settings, agents }),
  });
}
