import type { Override } from "../../core/engine/choose.js";
import { act } from "../widgets/toast.js";

export function faultsOf({ faults = [] }: Override): string[] {
  return [faults].flat().flatMap((text) => text.match(/[^\s,#]+/g) ?? []);
}

export interface Wish {
  scenario?: string;
  fault?: string;
}

export function isApplied(next: Override, { scenario, fault }: Wish): boolean {
  return fault ? faultsOf(next).includes(fault) : next.scenario === scenario;
}

/** Adds to what the next run gets, or takes away. It has one scenario, and any number of faults. */
export function toggle(next: Override, wish: Wish): Promise<void> {
  const adds = !isApplied(next, wish);
  const others = faultsOf(next).filter((fault) => fault !== wish.fault);
  const change = wish.fault
    ? { faults: adds ? [...others, wish.fault] : others }
    : { scenario: adds ? wish.scenario : undefined };
  return act("PUT", "/__mock/next", { ...next, ...change });
}
