import { fields, optionError } from "../data/validation.js";
import { readInline } from "../loading/inline.js";
import type { RequestProblem } from "../request-rules/rule.js";
import { HttpError } from "../routes/http.js";
import { show } from "../text/messages.js";
import { summaryOf, type ThreadSummary, type WholeThread, wholeThread } from "../threads/reading.js";
import type { Engine } from "./engine.js";
import { checkOptions, declaredIn, MOCK_OPTIONS, type MockOptions, NextFields } from "./options.js";
import type { OtherRequest, Run, RunSummary } from "./run.js";

/** A run that `pause` holds, as it was when it was handed over. */
export interface PausedRun extends Run {
  /** Sends the next event. */
  step(): Promise<void>;
  /** Lets the run go on. */
  resume(): Promise<void>;
}

export interface Controls {
  /** The journal, oldest first. */
  runs(): Run[];
  /** The stub calls and the refused requests, oldest first. */
  requests(): OtherRequest[];
  /** The errors in the journal's requests. A test can end with `expect(mock.problems()).toEqual([])`. */
  problems(): (RequestProblem & { runId: string })[];
  /** The threads of every route, newest first. */
  threads(): Promise<ThreadSummary[]>;
  /** One thread, with its AG-UI messages and its state. */
  thread(id: string): Promise<WholeThread | undefined>;
  /** Sets the scenario or the faults of the next run only. */
  next(override: { scenario?: string; faults?: string | string[] }): void;
  /** Lays scenarios, stubs and threads over the rest, until `reset`. */
  use(more: Pick<MockOptions, "scenarios" | "routes" | "threads">): void;
  /** Undoes `use` and `next`, forgets the journal and the threads, and brings the declared threads back. */
  reset(): void;
  /** The next run that `pause` holds. Fails after `timeout` milliseconds: 4,000 unless given. */
  paused(options?: { timeout?: number }): Promise<PausedRun>;
}

/** Test runners give up after five seconds with a less helpful message, so this is shorter. */
const TIMEOUT = 4000;
const MOST_LISTED = 20;

function describeRuns(runs: RunSummary[]): string {
  if (runs.length === 0) return "No run arrived. Check that the UI sends its requests to this mock.";
  const lines = runs.slice(-MOST_LISTED).map(({ route, prompt, scenario, faults, status }) => {
    return `  ${route} ${show(prompt)}: scenario ${scenario}, faults [${faults.join(" ")}], ${status}`;
  });
  return [`Add #pause to the prompt, or faults: "pause". These runs arrived:`, ...lines].join("\n");
}

/** What `use` needs from the runtime that the mock is on. */
export interface ControlSettings {
  fixtureNames(): string[];
  warn(message: string): void;
}

const More = fields({ scenarios: MOCK_OPTIONS.scenarios, routes: MOCK_OPTIONS.routes, threads: MOCK_OPTIONS.threads });

/** `close` fails whoever is still waiting, so that no timer outlives the mock. */
export function createControls(
  engine: Engine,
  { fixtureNames, warn }: ControlSettings,
): { controls: Controls; close(): void } {
  const { journal, requests, runs, threads, declared, overlay, next } = engine.parts;
  const unclaimed = new Set<string>();
  /** Those who wait for a run to pause, the earliest first. Each is given the run's id, or why there is none. */
  const waiting = new Set<(outcome: string | Error) => void>();

  runs.listeners.add(({ id, status }) => {
    const [waiter] = waiting;
    if (status !== "paused") unclaimed.delete(id);
    else if (waiter) waiter(id);
    else unclaimed.add(id);
  });

  function nextPaused(timeout: number): Promise<string | Error> {
    const [id] = unclaimed;
    if (id && unclaimed.delete(id)) return Promise.resolve(id);
    return new Promise((resolve) => {
      const cancel = engine.settings.clock.after(timeout, () =>
        waiter(new Error(`agui-mock: no run paused within ${timeout} ms. ${describeRuns(journal.summaries())}`)),
      );
      const waiter = (outcome: string | Error): void => {
        cancel();
        waiting.delete(waiter);
        resolve(outcome);
      };
      waiting.add(waiter);
    });
  }

  async function updateThreads(): Promise<void> {
    await engine.settings.ready?.();
    declared.update();
  }

  const controls: Controls = {
    problems: () =>
      journal
        .summaries()
        .flatMap(({ runId, problems }) =>
          problems.filter(({ severity }) => severity === "error").map((problem) => ({ ...problem, runId })),
        ),
    async threads() {
      await updateThreads();
      return threads.list().map(summaryOf);
    },
    async thread(id) {
      await updateThreads();
      const thread = threads.get(id);
      await thread?.play?.();
      return thread && wholeThread(thread);
    },
    runs: () => journal.list(),
    requests: () => requests.list(),
    next(override) {
      checkOptions(NextFields, override, "next");
      try {
        next.set({ ...override });
      } catch (error) {
        throw error instanceof HttpError ? optionError([`next: ${error.message}`]) : error;
      }
    },
    use(more) {
      checkOptions(More, more, "use");
      const { fixtureFiles, ...inline } = readInline(more.scenarios ?? {}, more.scenarios ? fixtureNames() : [], warn);
      if (fixtureFiles.size > 0) throw optionError(["use cannot add fixtures. Give them in the scenarios option."]);
      const others = declaredIn(more, warn);
      overlay.add(inline);
      overlay.add(others);
    },
    reset() {
      overlay.clear();
      next.set({});
      unclaimed.clear();
      // A test that failed while its run was paused must not disturb the next.
      engine.forget({ keepsGoing: false });
    },
    async paused({ timeout = TIMEOUT } = {}) {
      if (!(timeout >= 0 && timeout < 2 ** 31))
        throw optionError([`timeout must be a number of milliseconds, but is ${show(timeout)}.`]);
      const id = await nextPaused(timeout);
      if (typeof id !== "string") throw id;
      const run = journal.find(id);
      if (!run) throw new Error("agui-mock: the paused run has left the journal.");
      return {
        ...run,
        step: async () => runs.writerOf(run.id)?.step(),
        resume: async () => runs.writerOf(run.id)?.resume(),
      };
    },
  };
  const close = (): void => {
    for (const waiter of waiting) waiter(new Error("agui-mock: the mock was closed before a run paused."));
  };
  return { controls, close };
}
