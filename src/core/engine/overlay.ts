import type { Scenario } from "../scenarios/scenario.js";
import { layOver, type ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Stub } from "../stubs/stub.js";

/** What `mock.use` has laid over the scenarios and stubs that the mock was made with. */
export class Overlay {
  #scenarios: Scenario[] = [];
  /** One list for each call of `add`, the latest first. */
  #stubs: Stub[][] = [];
  #built: { beneath: ScenarioIndex; index: ScenarioIndex } | undefined;

  add(scenarios: Scenario[], stubs: Stub[]): void {
    this.#scenarios = [...this.#scenarios, ...scenarios];
    this.#stubs = [stubs, ...this.#stubs];
    this.#built = undefined;
  }

  clear(): void {
    this.#scenarios = [];
    this.#stubs = [];
    this.#built = undefined;
  }

  get stubs(): Stub[][] {
    return this.#stubs;
  }

  over(beneath: ScenarioIndex): ScenarioIndex {
    if (this.#scenarios.length === 0) return beneath;
    if (this.#built?.beneath !== beneath) this.#built = { beneath, index: layOver(beneath, this.#scenarios) };
    return this.#built.index;
  }
}
