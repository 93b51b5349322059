import type { RunEvent } from "../protocol/events.js";
import { asTriads } from "./awkward.js";
import { MESSAGE, TERMINAL } from "./endings.js";
import type { FaultKind } from "./fault.js";
import { REJECTED } from "./framing.js";
import { afterOpening, insert, isText, replaceEach, TEXT, TOOL_CALL } from "./places.js";

/** These events break AG-UI's types on purpose. */
const wrong = (event: object): RunEvent => event as RunEvent;

export const nullFields: FaultKind = {
  name: "null-fields",
  group: "tolerated",
  description: "Tool calls have `parentMessageId: null`, as Python backends often send.",
  goodUi: "Shows the tool call as if the field were absent.",
  needs: () => TOOL_CALL,
  rewrite: (run) =>
    replaceEach(run, (event) => ["toolCallName" in event ? wrong({ ...event, parentMessageId: null }) : event]),
};

export const unknownEvent: FaultKind = {
  name: "unknown-event",
  group: "tolerated",
  description: "An event of a type that AG-UI does not have. 0.0.x clients reject it.",
  goodUi: "Ignores it, and shows the answer.",
  rewrite: (run) => insert(run, afterOpening(run), [wrong({ type: "MOCK_UNKNOWN_EVENT" })]),
};

export const noStart: FaultKind = {
  name: "no-start",
  group: "illegal",
  description: "`RUN_STARTED` is missing.",
  goodUi: REJECTED,
  // A lone RUN_ERROR would be legal.
  needs: () => TEXT,
  rewrite: (run) => run.filter(({ event }) => event.type !== "RUN_STARTED"),
};

export const afterEnd: FaultKind = {
  name: "after-end",
  group: "illegal",
  description: "A message follows `RUN_FINISHED`, or `RUN_ERROR` when used with `error` or `#fail`.",
  goodUi: "Keeps the answer or the first error, and does not show the late message as part of it.",
  claims: [TERMINAL],
  rewrite: (run, _, { sampleEvents }) => insert(run, run.length, sampleEvents(TEXT)),
};

export const openStep: FaultKind = {
  name: "open-step",
  group: "illegal",
  description: "The last step is never finished.",
  goodUi: "Stops the step's spinner when the run ends, and keeps the answer.",
  needs: () => "STEP_FINISHED",
  rewrite(run) {
    const last = run.findLast(({ event }) => event.type === "STEP_FINISHED");
    return run.filter((item) => item !== last);
  },
};

export const mixedChunks: FaultKind = {
  name: "mixed-chunks",
  group: "illegal",
  description: "A message opens with `TEXT_MESSAGE_START` and goes on with `TEXT_MESSAGE_CHUNK`.",
  goodUi: REJECTED,
  claims: [MESSAGE],
  needs: () => TEXT,
  rewrite: (run) =>
    replaceEach(asTriads(run), (event) => [isText(event) ? { ...event, type: "TEXT_MESSAGE_CHUNK" } : event]),
};

export const badPatch: FaultKind = {
  name: "bad-patch",
  group: "illegal",
  description: "A state patch names a path that is not there. The 1.0 client only warns.",
  goodUi: "Keeps the last good state, and goes on with the answer.",
  needs: () => "STATE_SNAPSHOT",
  rewrite(run) {
    const index = run.findIndex(({ event }) => event.type === "STATE_SNAPSHOT") + 1;
    return insert(run, index, [
      { type: "STATE_DELTA", delta: [{ op: "replace", path: "/no/such/path", value: true }] },
    ]);
  },
};
