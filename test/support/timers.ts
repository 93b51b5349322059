import { createHook } from "node:async_hooks";
import { onTestFinished } from "vitest";

/** Counts the timers that the product's own code has set, and that have neither fired nor been cleared. */
export function watchTimers() {
  const timers = new Set();
  const hook = createHook({
    init(_id, type, _trigger, timer) {
      if (type !== "Timeout") return;
      const caller = new Error().stack.split("\n").find((line) => /[\\/]/.test(line) && !/node:|support/.test(line));
      if (/[\\/]src[\\/](core|server)[\\/]/.test(caller)) timers.add(timer);
    },
  }).enable();
  onTestFinished(() => hook.disable());
  return { pending: () => [...timers].filter((timer) => !timer._destroyed).length, seen: () => timers.size };
}
