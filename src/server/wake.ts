import { setImmediate } from "../node/clock.js";

const RUNS_A_ROUND = 4;
const waiting: (() => void)[] = [];

function serveRound(): void {
  for (const wake of waiting.splice(0, RUNS_A_ROUND)) wake();
  if (waiting.length > 0) setImmediate(serveRound);
}

/**
 * Wakes runs a few at a time. Node accepts one connection in each round of its event loop, so a round in which thousands
 * of streams wrote would keep new requests waiting for seconds. A run that wakes late sends all that is due in one write.
 */
export function wakeInOrder(wake: () => void): void {
  if (waiting.push(wake) === 1) setImmediate(serveRound);
}
