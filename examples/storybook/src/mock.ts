import { type BrowserMock, createMock } from "agui-mock/browser";

const scenarios = import.meta.glob<string>("../responses/**", { query: "?raw", import: "default", eager: true });

/** A fresh mock for one story. */
export function mockFor(faults?: string): BrowserMock {
  return createMock({ scenarios, faults });
}
