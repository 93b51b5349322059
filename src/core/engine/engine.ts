import { applyFaults } from "../faults/apply.js";
import { type MockRequest, parseBody } from "../routes/http.js";
import { noSuchRoute } from "../routes/index.js";
import { sampleEvents } from "../scenarios/scenario.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Sink } from "../stream/delivery.js";
import { freshIds, seededIds } from "../text/ids.js";
import { ActiveRuns, type RunSettings } from "./active-runs.js";
import { type ChoiceSettings, chooseResponder } from "./choose.js";
import { Journal } from "./journal.js";
import { Attempts, NextRun } from "./memory.js";
import { Router, type RunDestination } from "./router.js";

export interface EngineSettings extends ChoiceSettings, RunSettings {
  /** Asked at every request, because folders reload. */
  scenarios(): ScenarioIndex;
  /** Infinity is instant. */
  speed: number;
  /** More paths that act as the agent route. */
  paths?: string[];
}

/** What the engine works with. A run depends on none of what these remember, unless a tester asks for that. */
export interface EngineParts {
  router: Router;
  journal: Journal;
  runs: ActiveRuns;
  next: NextRun;
  attempts: Attempts;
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
  handle(request: MockRequest, sink: Sink): () => void {
    const destination = this.parts.router.find(request);
    if (destination.kind === "run") return this.answer(request, destination, sink);
    throw noSuchRoute(request.method, request.path);
  }

  /** request → turn → responder → events → faults → paced bytes */
  answer(request: MockRequest, { route, params, body }: RunDestination, sink: Sink): () => void {
    const { settings } = this;
    const { speed, seed } = settings;
    const { runs, next, attempts } = this.parts;
    const scenarios = settings.scenarios();
    const newId = seed === undefined ? freshIds : seededIds(`${seed} ${request.path} ${request.body}`);

    const asked = { ...route.read(body ?? parseBody(request.body), params, newId), request };
    const plan = next.applyTo(asked, (override) => chooseResponder(scenarios, asked, override, settings));
    const { turn, responder, faults } = plan;
    const { services, send } = runs.open(plan);
    const answer = responder.respond(turn, { newId, seed, services, hasFaults: faults.length > 0 });
    const usual = { speed, seeded: seed !== undefined, live: responder.live, cors: true, leastGap: 0, wait: 0 };
    const { events, delivery } = applyFaults(answer, usual, faults, {
      turn,
      newId,
      sampleEvents: (type) => sampleEvents(type, scenarios.bundled.get(SAMPLER)?.script, turn, newId),
      attempt: (period) => attempts.count(turn, period),
    });
    return send(events, delivery, sink);
  }
}

/** An engine whose parts are its own. */
export function createEngine(settings: EngineSettings): Engine {
  const journal = new Journal();
  return new Engine(settings, {
    router: new Router(settings.paths),
    journal,
    runs: new ActiveRuns(journal, settings),
    next: new NextRun(settings.scenarios),
    attempts: new Attempts(),
  });
}
