import { performance } from "node:perf_hooks";
import * as timers from "node:timers";
import { runInNewContext } from "node:vm";
import type { Clock } from "../core/stream/clock.js";

// These are taken now because fake timers also replace the module's own properties.
const { setTimeout, clearTimeout, setImmediate } = timers;

/** Real time, whatever a test has done to the globals. */
export const realClock: Clock = {
  now: () => performance.now(),
  // No module exports Date, so a new context is the one place to get a real one.
  date: runInNewContext("Date.now"),
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds);
    return () => clearTimeout(timer);
  },
};

export { clearTimeout, setImmediate, setTimeout };

/** Resolves after the input and output that is waiting now. */
export function nextRound(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
