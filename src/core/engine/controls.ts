import { optionError } from "../data/validation.js";
import { show } from "../text/messages.js";
import type { Engine } from "./engine.js";
import type { Run, RunSummary } from "./run.js";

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
  /** The next run that `pause` holds. Fails after `timeout` milliseconds: 4,000 unless given. */
  paused(options?: { timeout?: number }): Promise<PausedRun>;
}

/** Under the five seconds after which test runners give up with a less helpful message. */
const TIMEOUT = 4000;
const MOST_LISTED = 20;

function describeRuns(runs: RunSummary[]): string {
  if (runs.length === 0) return "No run arrived. Check that the UI sends its requests to this mock.";
  const lines = runs.slice(-MOST_LISTED).map(({ route, prompt, scenario, faults, status }) => {
    return `  ${route} ${show(prompt)}: scenario ${scenario}, faults [${faults.join(" ")}], ${status}`;
  });
  return [`Add #pause to the prompt, or faults: "pause". These runs arrived:`, ...lines].join("\n");
}

/** `close` fails whoever is still waiting, so that no timer outlives the mock. */
export function createControls(engine: Engine): Controls & { close(): void } {
  const unclaimed = new Set<string>();
  const waiting = new Map<(id: string | Error) => void, () => void>();

  function settle(waiter: (id: string | Error) => void, outcome: string | Error): void {
    waiting.get(waiter)?.();
    waiting.delete(waiter);
    waiter(outcome);
  }

  engine.parts.runs.listeners.add(({ id, status }) => {
    const [waiter] = waiting.keys();
    if (status !== "paused") unclaimed.delete(id);
    else if (waiter) settle(waiter, id);
    else unclaimed.add(id);
  });

  function nextPaused(timeout: number): Promise<string | Error> {
    const [id] = unclaimed;
    if (id && unclaimed.delete(id)) return Promise.resolve(id);
    return new Promise((resolve) => {
      const late = (): Error =>
        new Error(`agui-mock: no run paused within ${timeout} ms. ${describeRuns(engine.parts.journal.summaries())}`);
      waiting.set(
        resolve,
        engine.settings.clock.after(timeout, () => settle(resolve, late())),
      );
    });
  }

  return {
    runs: () => engine.parts.journal.list(),
    async paused({ timeout = TIMEOUT } = {}) {
      if (!(timeout >= 0 && timeout < 2 ** 31))
        throw optionError([`timeout must be a number of milliseconds, but is ${show(timeout)}.`]);
      const id = await nextPaused(timeout);
      const run = typeof id === "string" ? engine.parts.journal.find(id) : undefined;
      if (!run) throw id;
      return {
        ...run,
        step: async () => engine.parts.runs.writerOf(run.id)?.step(),
        resume: async () => engine.parts.runs.writerOf(run.id)?.resume(),
      };
    },
    close() {
      for (const waiter of waiting.keys())
        settle(waiter, new Error("agui-mock: the mock was closed before a run paused."));
    },
  };
}
