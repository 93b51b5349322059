import type { Override } from "../../core/engine/choose.js";
import { sendControl } from "../widgets/toast.js";

export function faultsOf({ faults = [] }: Override): string[] {
  return [faults].flat().flatMap((text) => text.match(/[^\s,#]+/g) ?? []);
}

/** One thing that a card can add to the next run's override. */
export interface OverrideItem {
  scenario?: string;
  fault?: string;
}

export function isApplied(next: Override, { scenario, fault }: OverrideItem): boolean {
  return fault ? faultsOf(next).includes(fault) : next.scenario === scenario;
}

/** Adds an item to the override, or takes it out. An override has at most one scenario, and any number of faults. */
export function toggle(next: Override, override: OverrideItem): Promise<void> {
  const adds = !isApplied(next, override);
  const others = faultsOf(next).filter((fault) => fault !== override.fault);
  const change = override.fault
    ? { faults: adds ? [...others, override.fault] : others }
    : { scenario: adds ? override.scenario : undefined };
  return sendControl("PUT", "/__mock/next", { ...next, ...change });
}
