import { replyInWords } from "../conversation/approval.js";
import { credentialsInData, credentialsInHeaders, credentialsInQuery } from "../credentials/find.js";
import { hideInQuery, hideInText } from "../credentials/hiding.js";
import type { RequestProblem } from "../request-rules/rule.js";
import type { RunServices, Services } from "../responders/responder.js";
import { SLOW } from "../responders/responder.js";
import type { Clock } from "../stream/clock.js";
import type { Delivery, Sink } from "../stream/delivery.js";
import type { EventStream } from "../stream/timing.js";
import { type StreamEnd, StreamWriter } from "../stream/writer.js";
import { freshIds } from "../text/ids.js";
import { shorten } from "../text/messages.js";
import type { KeptRun } from "../threads/kept-run.js";
import type { EndRun } from "../threads/run-order.js";
import type { Plan } from "./choose.js";
import type { Journal, JournalSettings } from "./journal.js";
import type { RunFailure, RunSummary } from "./run.js";

type Outcome = Pick<RunSummary, "status" | "ending" | "failure">;

/** After a fault of any other group, a client may have given up on a run that the mock sent to its end. */
const HARMLESS_FAULTS = ["pace", "answer"];

export interface RunSettings extends JournalSettings {
  seed?: number | undefined;
  services: Services;
  clock: Clock;
  /** Gets an error of the mock's own that has broken off a run. */
  onError(error: unknown): void;
  /** Gets a warning that belongs to no run. */
  onWarning(message: string): void;
}

/** A run that has sent nothing yet. */
export interface OpenRun {
  services: RunServices;
  /** Starts writing. Call the result when the client leaves. */
  send(events: EventStream, delivery: Delivery, sink: Sink): EndRun;
}

/** The runs that are going. It keeps their entries in the journal up to date. */
export class ActiveRuns {
  /** Called when a run starts, pauses, goes on or ends. */
  readonly listeners = new Set<(run: RunSummary) => void>();
  readonly #going = new Map<string, { writer: StreamWriter; sink: Sink; leave(): void }>();
  readonly #journal: Journal;
  readonly #settings: RunSettings;

  constructor(journal: Journal, settings: RunSettings) {
    this.#journal = journal;
    this.#settings = settings;
  }

  /** `kept` takes the run into its thread. */
  open(plan: Plan, problems: RequestProblem[], kept: KeptRun | undefined): OpenRun {
    const { request } = plan.turn;
    const { clock, seed, onError } = this.#settings;
    const hiding = this.#settings.hidingFor?.(request);
    // The summary goes to the log, so it is hidden now. The journal hides the rest when it is read.
    const hide = (text: string): string => hideInText(hiding?.text(text) ?? text);
    const run = summaryOf(plan, hide, this.#settings);
    run.problems = problems.map((problem) => ({ ...problem, message: hide(problem.message) }));
    run.warnings.unshift(...run.problems.map(({ message }) => message));
    const began = clock.now();
    const aborter = new AbortController();
    const update = (change: Partial<RunSummary>): void => {
      Object.assign(run, change);
      run.ending &&= hide(run.ending);
      if (run.failure?.kind === "error") run.failure.code &&= hide(run.failure.code);
      run.warnings = run.warnings.map(hide);
      for (const listener of this.listeners) listener(run);
    };
    const end = (outcome: Outcome): void => {
      if (!this.#going.delete(run.id)) return;
      this.#journal.close(run.id);
      kept?.end({
        scenario: run.scenario,
        hasFailed: outcome.status === "failed",
        isSound: outcome.status === "finished" && plan.faults.every(({ kind }) => HARMLESS_FAULTS.includes(kind.group)),
        credentials: hiding?.credentials ?? [
          ...credentialsInHeaders(request.headers),
          ...credentialsInQuery(request.query),
          ...credentialsInData(plan.turn.body.forwardedProps, "settings"),
        ],
      });
      update({ ...outcome, durationMs: Math.round(clock.now() - began) });
    };
    const services: RunServices = {
      ...this.#settings.services,
      // The port must not get into seeded bytes.
      origin: seed === undefined ? request.origin : undefined,
      signal: aborter.signal,
      warn: (message) => void run.warnings.push(message),
      reassign: (scenario, why) => void Object.assign(run, { scenario, why }),
      logError: onError,
      warnIfSlow: (message) => clock.after(SLOW, () => this.#settings.onWarning(message)),
      noteCall(call) {
        run.mcpCalls = [...(run.mcpCalls ?? []), call];
        if (call.status !== "ok") run.warnings.push(`MCP ${call.kind} ${call.name}: ${call.status}. ${call.reason}`);
      },
    };

    const send: OpenRun["send"] = (events, delivery, sink) => {
      const writer = new StreamWriter(sink, delivery, clock, {
        sent: (frames, sentEvents, timestamp) => {
          this.#journal.record(run.id, frames, clock.now() - began);
          kept?.sent.add(sentEvents, timestamp);
        },
        paused: (isPaused) => {
          this.#journal.notePause(run.id, isPaused, clock.date());
          update({ status: isPaused ? "paused" : "streaming" });
        },
      });
      const leave: EndRun = (reason, lastFrames) => {
        if (!this.#going.has(run.id)) return;
        writer.leave();
        aborter.abort();
        if (lastFrames) this.#journal.record(run.id, lastFrames, clock.now() - began);
        if (reason) end({ status: "aborted", ending: reason });
      };
      this.#journal.open(run, request);
      this.#going.set(run.id, { writer, sink, leave });
      update({});
      writer.write(events).then(
        (ended) => end(outcomeOf(ended)),
        (error: unknown) => {
          onError(error);
          sink.drop();
          end({ status: "failed", ending: `the mock failed: ${error}`, failure: { kind: "crashed" } });
        },
      );
      return leave;
    };
    return { services, send };
  }

  /** The controls of a run that is still going. */
  writerOf(id: string): Pick<StreamWriter, "step" | "resume"> | undefined {
    return this.#going.get(id)?.writer;
  }

  /** Breaks off every run. */
  close(): void {
    for (const { leave, sink } of this.#going.values()) {
      leave();
      sink.drop();
    }
  }
}

/** A prompt is cut before it is searched, but later than it is shortened, so that no half of a credential stays. */
const LONGEST_SEARCHED = 12_000;

function summaryOf(plan: Plan, hide: (text: string) => string, { clock, showHeaders }: RunSettings): RunSummary {
  const { turn, responder, why, warning, faults } = plan;
  return {
    id: freshIds("req"),
    threadId: shorten(turn.threadId),
    runId: shorten(turn.runId),
    route: turn.route.name,
    ...(turn.request.query.size > 0 && { query: shorten(hideInQuery(turn.request.query, showHeaders)) }),
    prompt: shorten(hide(turn.prompt.slice(0, LONGEST_SEARCHED))),
    ...(turn.continuation && { replyKind: replyInWords(turn.continuation) }),
    scenario: responder.name,
    why,
    faults: faults.map(({ text }) => text),
    status: "streaming",
    problems: [],
    warnings: turn.warnings.concat(warning ?? []),
    startedAt: new Date(clock.date()).toISOString(),
  };
}

function outcomeOf({ left, reply, terminal, drop, hasOpenCall }: StreamEnd): Outcome {
  if (left) return { status: "aborted", ending: "the client left" };
  const failed = (ending: string, failure: RunFailure): Outcome => ({ status: "failed", ending, failure });
  if (reply) return failed(`HTTP ${reply.status}`, { kind: "http", status: reply.status });
  if (terminal?.type === "RUN_ERROR")
    return failed(shorten(`RUN_ERROR ${terminal.code ?? ""}`.trim()), {
      kind: "error",
      code: terminal.code && shorten(String(terminal.code)),
    });
  if (terminal?.type !== "RUN_FINISHED")
    return drop ? failed("connection dropped", { kind: "dropped" }) : failed("no terminal event", { kind: "cut" });
  const { outcome } = terminal;
  // A 0.0.x client gets no outcome, so only its calls show that the run waits.
  if (outcome ? outcome.type === "success" && outcome.pendingToolCallIds : hasOpenCall)
    return { status: "finished", ending: "waits for a tool" };
  return { status: "finished", ending: outcome?.type ?? "success" };
}
