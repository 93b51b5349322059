import { timed } from "../stream/timing.js";
import { AT, type At, DURATION, type FaultKind } from "./fault.js";
import { countAt, typeAt } from "./places.js";

export const slow: FaultKind = {
  name: "slow",
  group: "pace",
  description: "Four times slower. On an instant mock: the normal pace.",
  goodUi: "Shows each word as it comes, keeps Stop available, and lets the reader scroll up.",
  claims: ["the speed"],
  deliver: (_, { speed }) => ({ speed: Number.isFinite(speed) ? speed / 4 : 1, leastGap: 25 }),
};

export const instant: FaultKind = {
  name: "instant",
  group: "pace",
  description: "No time between events.",
  goodUi: "Shows the whole answer without freezing, and leaves no spinner behind.",
  claims: ["the speed"],
  deliver: () => ({ speed: Number.POSITIVE_INFINITY }),
};

export const wait: FaultKind<number> = {
  name: "wait",
  group: "pace",
  description: "Silence before the first byte, headers included.",
  goodUi: "Shows the question and a waiting state at once, and can be stopped.",
  value: DURATION,
  deliver: (milliseconds) => ({ wait: milliseconds }),
};

export const stall: FaultKind<number> = {
  name: "stall",
  group: "pace",
  description: "Silence half-way through.",
  goodUi: "Keeps the text so far, shows that it is still working, and carries on or times out with a message.",
  value: DURATION,
  rewrite(run, milliseconds) {
    const index = Math.min(countAt(run, undefined), run.length - 1);
    return run.map((item, at) => (at === index ? { ...item, silence: item.silence + milliseconds } : item));
  },
};

export const burst: FaultKind = {
  name: "burst",
  group: "pace",
  description: "Holds everything and sends it at the end, as a buffering proxy does.",
  goodUi: "Shows a waiting state, then the whole answer.",
  deliver: () => ({ burst: true }),
};

export const pause: FaultKind<At> = {
  name: "pause",
  group: "pace",
  description: "Holds the run until it is resumed or stepped, or the client leaves.",
  goodUi: "Renders half-finished Markdown tidily, and Stop closes the connection.",
  value: AT,
  needs: typeAt,
  rewrite: (run, at) => run.toSpliced(countAt(run, at), 0, { ...timed({ type: "RAW", event: {} }), pause: true }),
};
