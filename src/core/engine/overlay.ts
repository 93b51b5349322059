import type { FileReading } from "../loading/read-file.js";
import type { Scenario } from "../scenarios/scenario.js";
import { layOver, type ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Stub } from "../stubs/stub.js";
import type { DeclaredThread } from "../threads/declared.js";

/** What `mock.use` has laid over the scenarios, stubs and threads that the mock was made with. */
export class Overlay {
  /** One list for each call of `add`, the latest first. */
  stubs: Stub[][] = [];
  threads: DeclaredThread[] = [];
  #scenarios: Scenario[] = [];
  #built: { beneath: ScenarioIndex; index: ScenarioIndex } | undefined;

  add({ scenarios = [], stubs = [], threads = [] }: Partial<FileReading>): void {
    this.#scenarios = [...this.#scenarios, ...scenarios];
    this.stubs = [stubs, ...this.stubs];
    this.threads = [...this.threads, ...threads];
    this.#built = undefined;
  }

  clear(): void {
    this.#scenarios = [];
    this.stubs = [];
    this.threads = [];
    this.#built = undefined;
  }

  over(beneath: ScenarioIndex): ScenarioIndex {
    if (this.#scenarios.length === 0) return beneath;
    if (this.#built?.beneath !== beneath) this.#built = { beneath, index: layOver(beneath, this.#scenarios) };
    return this.#built.index;
  }
}
