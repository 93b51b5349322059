// Node accepts one connection in each round of its event loop, so a round in which thousands of streams wrote would keep
// new requests waiting for seconds. So runs wake a few at a time, and one that wakes late sends all that is due at once.
import { setImmediate } from "../../node/clock.js";

const RUNS_A_ROUND = 8;
/** While requests keep coming, one run wakes in this many rounds. */
const ROUNDS_A_RUN = 4;

const waiting: (() => void)[] = [];
let hasNewRequest = false;
let busyRounds = 0;

/** One request means that more connections may be waiting, and they come first. */
export function noteRequest(): void {
  hasNewRequest = true;
}

export function wakeInOrder(wake: () => void): void {
  if (waiting.push(wake) === 1) setImmediate(serveRound);
}

function serveRound(): void {
  let count = RUNS_A_ROUND;
  if (hasNewRequest) count = ++busyRounds % ROUNDS_A_RUN === 0 ? 1 : 0;
  hasNewRequest = false;
  for (const wake of waiting.splice(0, count)) wake();
  if (waiting.length > 0) setImmediate(serveRound);
}
