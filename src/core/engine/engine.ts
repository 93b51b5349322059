import { applyFaults } from "../faults/apply.js";
import { appRequestOf } from "../fixtures/app-requests.js";
import type { RunEvent } from "../protocol/events.js";
import type { MockRequest } from "../request.js";
import type { Services } from "../responders/services.js";
import { readTurn } from "../routes/index.js";
import { sampleEvents } from "../scenarios/sample-events.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import type { RunServices } from "../steps/context.js";
import { play } from "../steps/play.js";
import type { Clock } from "../stream/clock.js";
import type { Delivery, Sink } from "../stream/delivery.js";
import { type EventStream, schedule } from "../stream/timing.js";
import { StreamWriter } from "../stream/writer.js";
import { fingerprint, freshIds, seededIds, seededRandom } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import { byName, chooseResponder, type Override, type PlanSettings, requiredFaults } from "./choose.js";
import { Journal, shorten } from "./journal.js";
import type { RunSummary } from "./run.js";

export interface EngineSettings extends PlanSettings {
  /** Asked at every request, because folders reload. */
  scenarios(): ScenarioIndex;
  /** Infinity is instant. */
  speed: number;
  seed: number | undefined;
  services: Services;
  clock: Clock;
  /** Gets an error of the mock's own that has broken off a run. */
  onError(error: unknown): void;
}

const FLAKY_PROMPTS = 1000;
const LEFT = { status: "aborted", ending: "the client left" } as const;

/** Answers requests. A run depends only on its request; what is remembered here is for testers. */
export class Engine {
  readonly journal = new Journal();
  /** Called when a run starts, pauses, goes on or ends. */
  readonly listeners = new Set<(run: RunSummary) => void>();
  readonly settings: EngineSettings;
  readonly #playing = new Map<string, { writer: StreamWriter; sink: Sink; leave(): void }>();
  readonly #attempts = new Map<string, number>();
  #next: Override = {};

  constructor(settings: EngineSettings) {
    this.settings = settings;
  }

  /** Starts the reply, or throws a HttpError. Call the result when the client leaves. */
  answer(request: MockRequest, sink: Sink): () => void {
    const { settings } = this;
    const { speed, seed } = settings;
    const scenarios = this.settings.scenarios();
    const newId = seed === undefined ? freshIds : seededIds(`${seed} ${request.path} ${request.body}`);
    const turn = readTurn(request, newId);
    const next = appRequestOf(turn) === undefined ? this.#next : {};
    // An override whose scenario has since been deleted must not refuse every run.
    if (next.scenario && !scenarios.entries.has(fold(next.scenario))) this.#next = {};
    const { scenario, stepPath, why, faults } = chooseResponder(scenarios, turn, request, next, this.settings);
    if (next === this.#next) this.#next = {};

    const delivery: Delivery = { speed, seeded: seed !== undefined, cors: true, leastGap: 0, wait: 0 };
    // Few runs need a signal, and making one is slow.
    let aborter: AbortController | undefined;
    const services: RunServices = {
      ...settings.services,
      // The port must not get into seeded bytes.
      origin: seed === undefined ? request.origin : undefined,
      get signal() {
        aborter ??= new AbortController();
        return aborter.signal;
      },
      noteCall(call) {
        run.mcpCalls = [...(run.mcpCalls ?? []), call];
        if (call.status !== "ok") run.warnings.push(`MCP ${call.kind} ${call.name}: ${call.status}. ${call.reason}`);
      },
    };
    const events =
      scenario.events?.({ request, turn, newId, services, delivery }) ??
      schedule(
        play({ scenario, turn, newId, stepPath, services }),
        scenario.gap,
        seededRandom(`${seed} ${scenario.name}`),
      );
    const source = applyFaults(events, faults, {
      turn,
      newId,
      delivery,
      sampleEvents: (type) => sampleEvents(type, scenarios, turn, newId),
      attempt: (period) => this.#attempt(`${turn.route.name} ${period} ${fingerprint(turn.prompt)}`, period),
    });

    const run: RunSummary = {
      id: freshIds("req"),
      threadId: shorten(turn.threadId),
      runId: shorten(turn.runId),
      route: turn.route.name,
      prompt: shorten(turn.prompt),
      scenario: scenario.name,
      why,
      faults: faults.map(({ text }) => text),
      status: "streaming",
      warnings: turn.warnings,
      startedAt: new Date(this.settings.clock.date()).toISOString(),
    };
    this.journal.open(run, request);
    return this.#start(run, source, delivery, sink, () => {
      aborter ??= new AbortController();
      aborter.abort();
    });
  }

  /** Throws a HttpError for an unknown scenario or a bad fault. */
  setNext(next: Override): void {
    if (next.scenario !== undefined) byName(this.settings.scenarios(), next.scenario, '"scenario"');
    requiredFaults(next.faults ?? [], '"faults"');
    this.#next = next;
  }

  get next(): Override {
    return this.#next;
  }

  /** The controls of a run that is still going. */
  writer(id: string): Pick<StreamWriter, "step" | "resume"> | undefined {
    return this.#playing.get(id)?.writer;
  }

  /** Forgets finished runs and `flaky`'s counts. */
  clear(): void {
    this.journal.clear();
    this.#attempts.clear();
  }

  /** Breaks off every run. */
  close(): void {
    for (const { leave, sink } of this.#playing.values()) {
      leave();
      sink.drop();
    }
  }

  #start(run: RunSummary, source: EventStream, delivery: Delivery, sink: Sink, abort: () => void): () => void {
    const { clock, onError } = this.settings;
    const began = clock.now();
    const update = (change: Partial<RunSummary>): void => {
      Object.assign(run, change);
      for (const listener of this.listeners) listener(run);
    };
    const end = (outcome: Pick<RunSummary, "status" | "ending">): void => {
      this.#playing.delete(run.id);
      this.journal.close(run.id);
      update({ ...outcome, durationMs: Math.round(clock.now() - began) });
    };
    const writer = new StreamWriter(sink, delivery, clock, {
      sent: (frames) => this.journal.record(run.id, frames),
      paused: (isPaused) => update({ status: isPaused ? "paused" : "streaming" }),
    });
    const leave = (): void => {
      if (!this.#playing.has(run.id)) return;
      writer.leave();
      abort();
    };
    this.#playing.set(run.id, { writer, sink, leave });
    update({});
    writer.play(source).then(
      () => end(writer.left ? LEFT : outcomeOf(writer.terminal, delivery)),
      (error: unknown) => {
        if (writer.left) return end(LEFT);
        onError(error);
        sink.drop();
        end({ status: "failed", ending: `the mock failed: ${error}` });
      },
    );
    return leave;
  }

  #attempt(key: string, period: number): number {
    const number = (this.#attempts.get(key) ?? 0) + 1;
    this.#attempts.delete(key);
    if (number < period) this.#attempts.set(key, number);
    const [oldest] = this.#attempts.keys();
    if (oldest && this.#attempts.size > FLAKY_PROMPTS) this.#attempts.delete(oldest);
    return number;
  }
}

function outcomeOf(terminal: RunEvent | undefined, { plain, drop }: Delivery): Pick<RunSummary, "status" | "ending"> {
  if (plain) return { status: "failed", ending: `HTTP ${plain.status}` };
  if (terminal?.type === "RUN_ERROR")
    return { status: "failed", ending: shorten(`RUN_ERROR ${terminal.code ?? ""}`.trim()) };
  if (terminal?.type !== "RUN_FINISHED")
    return { status: "failed", ending: drop ? "connection dropped" : "no terminal event" };
  const { outcome } = terminal;
  if (outcome?.type === "success" && outcome.pendingToolCallIds)
    return { status: "finished", ending: "waits for a tool" };
  return { status: "finished", ending: outcome?.type ?? "success" };
}
