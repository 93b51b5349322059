import { flaky } from "../faults/http.js";
import type { Turn } from "../routes/turn.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { fingerprint } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import { byName, isBackground, type Override, type Plan } from "./choose.js";
import { requestFaults } from "./request-faults.js";

/** The override that a tester has set for the next run. */
export class NextRun {
  #override: Override = {};
  #attempts = 0;
  readonly #scenarios: () => ScenarioIndex;

  constructor(scenarios: () => ScenarioIndex) {
    this.#scenarios = scenarios;
  }

  get override(): Override {
    return this.#override;
  }

  /** Throws an HttpError for an unknown scenario or a bad fault. */
  set(override: Override): void {
    if (override.scenario !== undefined) byName(this.#scenarios(), override.scenario, '"scenario"');
    requestFaults(override.faults ?? [], '"faults"');
    this.#override = override;
    this.#attempts = 0;
  }

  /**
   * Plans a turn with the override, which is then used up. It stays for a refused or a background request, a turn
   * that cannot play its scenario, and each failure of its `flaky`.
   */
  applyTo(turn: Turn, plan: (override: Override) => Plan): Plan {
    if (isBackground(turn)) return plan({});
    const override = this.#override;
    // An override whose scenario has since been deleted must not refuse every run.
    if (override.scenario && !this.#scenarios().entries.has(fold(override.scenario))) this.set({});
    const planned = plan(override);
    if (planned.leavesOverride) return override.scenario && turn.continuation ? plan({}) : planned;
    const failures = requestFaults(override.faults ?? [], '"faults"').find(({ kind }) => kind === flaky)?.value;
    const attempt = failures === undefined ? undefined : ++this.#attempts;
    if (attempt === undefined || attempt > Number(failures)) this.set({});
    return { ...planned, attempt };
  }
}

const MOST_PROMPTS = 1000;

/** How often each prompt has been tried, for `#flaky`. */
export class Attempts {
  readonly #counts = new Map<string, number>();

  /** Counts the requests for one thing from 1, and starts over after `period`. */
  count(what: string, period: number): number {
    const key = `${period} ${fingerprint(what)}`;
    const number = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.delete(key);
    if (number < period) this.#counts.set(key, number);
    const [oldest] = this.#counts.keys();
    if (oldest && this.#counts.size > MOST_PROMPTS) this.#counts.delete(oldest);
    return number;
  }

  clear(): void {
    this.#counts.clear();
  }
}
