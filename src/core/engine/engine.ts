import { forTanStack, isTanStack } from "../clients/tanstack.js";
import { asksForSuggestions, CopilotKit } from "../copilotkit/copilotkit.js";
import { applyFaults } from "../faults/apply.js";
import { problemsOf } from "../request-rules/index.js";
import type { RequestProblem } from "../request-rules/rule.js";
import { isForm, readForm } from "../routes/form.js";
import { HttpError, type MockRequest, parseBody } from "../routes/http.js";
import { noSuchRoute } from "../routes/index.js";
import type { Turn } from "../routes/turn.js";
import { sampleEvents } from "../scenarios/scenario.js";
import { namedAgents, type ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Sink } from "../stream/delivery.js";
import type { StubReply } from "../stubs/stub.js";
import { freshIds, seededIds } from "../text/ids.js";
import type { DeclaredThread } from "../threads/declared.js";
import { threadOf, withHistory } from "../threads/history.js";
import { KeptRun } from "../threads/kept-run.js";
import type { EndRun, RunOrder } from "../threads/run-order.js";
import { Threads } from "../threads/threads.js";
import { ActiveRuns, type RunSettings } from "./active-runs.js";
import { type ChoiceSettings, chooseResponder, isBackground, type Override, type Plan, refusing } from "./choose.js";
import { DeclaredThreads } from "./declared-threads.js";
import { Journal } from "./journal.js";
import { Attempts, NextRun } from "./memory.js";
import { Overlay } from "./overlay.js";
import { RequestLog } from "./request-log.js";
import { Router, type RouterSettings } from "./router.js";
import { scenarioView } from "./scenario-view.js";
import { sendStub } from "./send-stub.js";
import { chooseForStranger } from "./stranger.js";

export interface EngineSettings extends ChoiceSettings, RunSettings, RouterSettings {
  /** Asked at every request, because folders reload. */
  scenarios(): ScenarioIndex;
  /** Of two with one id, the later counts. */
  threads(): DeclaredThread[];
  /** Awaited before each request, because some files take time to load. */
  ready?(): Promise<void>;
  /** Infinity is instant. */
  speed: number;
  /** More agents for a CopilotKit app to find. */
  agents?: string[];
  /** A request that breaks a rule gets a 400, as from a real backend. */
  strictRequests?: boolean;
}

/** What the engine works with, and all that it remembers. */
export interface EngineParts {
  router: Router;
  journal: Journal;
  requests: RequestLog;
  runs: ActiveRuns;
  threads: Threads;
  declared: DeclaredThreads;
  overlay: Overlay;
  next: NextRun;
  attempts: Attempts;
  sequences: Map<StubReply, number>;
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

  /** Does what has to be awaited before `handle`. `bytes` are the body as it came, from which a form is read. */
  async prepare(request: MockRequest, bytes: Uint8Array | undefined): Promise<MockRequest> {
    await this.settings.ready?.();
    await this.parts.declared.playFor(request);
    return bytes && isForm(request) ? { ...request, form: await readForm(request, bytes) } : request;
  }

  /** Starts the reply to any request, or throws an HttpError. Call the result when the client leaves. */
  handle(request: MockRequest, sink: Sink, mounted?: RunOrder): () => void {
    try {
      const destination = this.parts.router.find(request, mounted);
      if (destination.kind === "run") return this.answer(request, destination, sink);
      if (destination.kind === "copilotkit") return this.parts.copilotKit.handle(destination.call, request, sink, this);
      if (destination.kind === "stub")
        return sendStub(destination.answer, request, sink, { ...this.settings, ...this.parts });
      throw (destination.kind === "unknown" && destination.refusal) || noSuchRoute(request);
    } catch (error) {
      throw this.refused(request, error);
    }
  }

  /** Adds a refusal to the list of requests, and gives the error back. */
  refused(request: MockRequest, error: unknown): unknown {
    if (error instanceof HttpError) this.parts.requests.add(request, error.status, { error });
    return error;
  }

  /** Forgets what has happened: the threads, the runs, the other requests, and the counts of `#flaky` and sequences. */
  forget({ keepsGoing = true } = {}): void {
    const { journal, requests, threads, declared, attempts, sequences, copilotKit } = this.parts;
    // The threads go first, because that ends the runs whose clients have left.
    threads.clear();
    copilotKit.going.clear();
    declared.forget();
    journal.clear(keepsGoing);
    requests.clear();
    attempts.clear();
    sequences.clear();
  }

  /** request → turn → responder → events → faults → paced bytes */
  answer(request: MockRequest, order: RunOrder, sink: Sink): EndRun {
    const { route, params, body, adapt, replayed } = order;
    const { speed, seed } = this.settings;
    const { runs, threads, attempts } = this.parts;
    const newId = seed === undefined ? freshIds : seededIds(`${seed} ${request.path} ${request.body}`);

    const asked = { ...route.read(body ?? parseBody(request.body), params, newId), request };
    const isAside = order.isAside || isBackground(asked);
    const thread = threadOf(asked, threads);
    const problems = isAside ? [] : problemsOf(asked, thread?.seen);
    const plan = this.#plan(withHistory(asked, thread), problems);
    const { turn, responder, faults } = plan;

    const { services, send } = runs.open(
      plan,
      problems,
      isAside ? undefined : new KeptRun(threads, turn, responder.name, replayed),
    );
    const context = { newId, seed, services, hasFaults: faults.length > 0, isInstant: speed === Infinity };
    let answer = responder.respond(turn, context);
    if (isTanStack(turn) && !responder.isFromBackend) answer = forTanStack(answer, turn, services);

    const usual = { speed, seeded: seed !== undefined, live: responder.live, cors: true, leastGap: 0, wait: 0 };
    const { events, delivery } = applyFaults(adapt?.(answer) ?? answer, usual, faults, {
      turn,
      newId,
      warn: services.warn,
      sampleEvents: (type) => sampleEvents(type, this.settings.scenarios().bundled.get(SAMPLER)?.script, turn, newId),
      attempt: (period) => plan.attempt ?? attempts.count(`${route.name} ${turn.prompt}`, period),
    });
    return send(events, delivery, sink);
  }

  #plan(turn: Turn, [worst]: RequestProblem[]): Plan {
    const { settings } = this;
    if (settings.strictRequests && worst?.severity === "error")
      return { turn, responder: refusing(new HttpError(400, worst.rule, worst.message)), why: worst.rule, faults: [] };
    const scenarios = settings.scenarios();
    const choose = (override: Override): Plan => {
      if (turn.request.untrustedPage === undefined) return chooseResponder(scenarios, turn, override, settings);
      return chooseForStranger(scenarios, turn, override, settings);
    };
    // A tester's override is for the user's next message, which a request for suggestions may come before.
    return asksForSuggestions(turn) ? choose({}) : this.parts.next.applyTo(turn, choose);
  }
}

/** An engine whose parts are its own. */
export function createEngine(given: EngineSettings): Engine {
  const overlay = new Overlay();
  const view = scenarioView(given);
  const settings = {
    ...given,
    scenarios: () => view(overlay.over(given.scenarios())),
    stubs: () => [...overlay.stubs, ...given.stubs()],
    threads: () => [...given.threads(), ...overlay.threads],
  };
  const agents = (): string[] => [
    ...new Set([
      "default",
      ...(settings.agents ?? []),
      ...namedAgents(settings.scenarios()),
      ...settings.threads().map(({ agent }) => agent),
    ]),
  ];
  const journal = new Journal(settings);
  const threads = new Threads(settings);
  const sequences = new Map<StubReply, number>();
  return new Engine(settings, {
    router: new Router(settings, agents, { threads, sequences }),
    journal,
    requests: new RequestLog(settings),
    runs: new ActiveRuns(journal, settings),
    threads,
    declared: new DeclaredThreads(threads, settings),
    overlay,
    next: new NextRun(settings.scenarios),
    attempts: new Attempts(),
    sequences,
    copilotKit: new CopilotKit({ ...settings, agents }, threads),
  });
}
