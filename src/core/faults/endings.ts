import { isTerminal, type RunEvent } from "../protocol/events.js";
import type { TimedEvent } from "../stream/timing.js";
import { AT, type At, type FaultKind } from "./fault.js";
import { closingEvents, countAt, insert, typeAt } from "./places.js";

const ENDING = "how the run ends";
/** Faults that remove the terminal event claim this, because `after-end` needs that event. */
export const TERMINAL = "whether there is a terminal event";
/** `empty` claims this, because `mixed-chunks` needs a message to change. */
export const MESSAGE = "whether there is a message";

function finish(run: TimedEvent[], terminal: RunEvent): TimedEvent[] {
  return insert(run, run.length, [...closingEvents(run), terminal]);
}

export const fail: FaultKind<At> = {
  name: "fail",
  group: "ending",
  description: "`RUN_ERROR` in mid-run.",
  goodUi: "Keeps the text so far, shows the error's message, and offers a retry.",
  value: AT,
  claims: [ENDING],
  needs: typeAt,
  rewrite(run, at) {
    const sent = run.slice(0, countAt(run, at));
    return insert(sent, sent.length, [
      { type: "RUN_ERROR", message: "The run failed, as #fail asked.", code: "MOCK_FAULT" },
    ]);
  },
};

export const drop: FaultKind<At> = {
  name: "drop",
  group: "ending",
  description: "The connection breaks, after the earlier events have arrived.",
  goodUi: "Keeps the text so far, says that the connection was lost, and offers a retry.",
  value: AT,
  claims: [ENDING, TERMINAL],
  needs: typeAt,
  rewrite: (run, at) => run.slice(0, countAt(run, at)),
  deliver: () => ({ drop: true }),
};

export const cut: FaultKind<At> = {
  name: "cut",
  group: "ending",
  description: "A clean close with no terminal event. The AG-UI client reports nothing.",
  goodUi: "Stops the spinner and marks the answer as incomplete.",
  value: AT,
  claims: [ENDING, TERMINAL],
  needs: typeAt,
  rewrite: (run, at) => run.slice(0, countAt(run, at)),
};

export const cancel: FaultKind<At> = {
  name: "cancel",
  group: "ending",
  description: "Closes what is open, then finishes with the `cancelled` outcome, which 0.0.x clients reject.",
  goodUi: "Marks the answer as stopped, not as failed or complete.",
  value: AT,
  claims: [ENDING],
  needs: typeAt,
  rewrite(run, at, { turn: { threadId, runId } }) {
    const sent = run.slice(0, Math.max(1, countAt(run, at)));
    return finish(sent, { type: "RUN_FINISHED", threadId, runId, outcome: { type: "cancelled" } });
  },
};

export const empty: FaultKind = {
  name: "empty",
  group: "ending",
  description: "Finishes with no message.",
  goodUi: "Says that there is no answer, and shows no empty bubble.",
  claims: [ENDING, MESSAGE],
  rewrite(run, _, { turn }) {
    const makesMessage = /^(TEXT|TOOL|REASONING|ACTIVITY|MESSAGES)_/;
    const rest = run.filter(({ event }) => !isTerminal(event) && !makesMessage.test(event.type));
    return finish(rest, turn.route.close(turn, { kind: "done", result: undefined }));
  },
};
