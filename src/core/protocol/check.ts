import { EventSchema } from "@ag-ui/core/schemas";
import { describeIssue } from "../data/validation.js";
import { didYouMean, show } from "../text/messages.js";
import { createChunkExpander } from "./chunks.js";
import { EVENT_TYPES, type Frame, hasType, isTerminal, type RunEvent } from "./events.js";
import { createForgiver, successorOf } from "./forgiven.js";
import { createOrderCheck } from "./order.js";
import { createPatchCheck } from "./patches.js";
import type { Report } from "./rules.js";

/** Whether an event has the fields that its type requires. */
export function checkShape(event: RunEvent, report: Report): boolean {
  if (!EVENT_TYPES.includes(event.type)) {
    const successor = successorOf(event.type);
    const hint = successor
      ? ` AG-UI 1.0 has REASONING events in its place: send ${successor}, with a messageId.`
      : didYouMean(event.type, EVENT_TYPES);
    report("event-shape", `Unknown event type ${JSON.stringify(event.type)}.${hint}`);
    return false;
  }
  const issues = EventSchema.safeParse(event, { reportInput: true }).error?.issues ?? [];
  for (const issue of issues) {
    const problem = describeIssue(issue).replace(/ is undefined\..*/, " is missing. Add it.");
    report("event-shape", `${event.type}: ${problem}`);
  }
  return issues.length === 0;
}

/** Checks a stream of well-shaped events, one at a time, and reports every broken rule. */
export function createStreamCheck(report: Report): (event: RunEvent) => void {
  const expand = createChunkExpander(report);
  const checkOrder = createOrderCheck(report);
  const checkPatch = createPatchCheck(report);
  return (event) => {
    for (const expanded of expand(event)) checkOrder(expanded);
    checkPatch(event);
  };
}

export interface WireCheck {
  /** Returns the event as a client sees it, if it is well shaped. */
  frame(frame: Omit<Frame, "line">): RunEvent | undefined;
  end(): void;
}

/** Checks what a backend sent, frame by frame: the rules of scenarios, and those that only a real stream can break. */
export function createWireCheck(report: Report, reportForgiven = report): WireCheck {
  const forgive = createForgiver(reportForgiven);
  const check = createStreamCheck(report);
  let run: "none" | "going" | "over" = "none";

  return {
    frame({ text, value, unended }) {
      if (unended) report("framing", "No blank line follows this frame. End each frame with one.");
      if (!hasType(value)) {
        if (value === undefined)
          report("bad-json", `${show(text)} is not JSON, or is cut off. Send whole events only.`);
        else report("event-shape", `${show(value)} is not an event. Send an object with a "type".`);
        return undefined;
      }
      // checkShape is what proves the cast.
      const event = forgive(value) as RunEvent | undefined;
      if (!event) return undefined;
      if (isTerminal(event)) run = "over";
      else if (run === "none" || event.type === "RUN_STARTED") run = "going";
      const isSound = checkShape(event, report);
      // A misshapen event still opens or closes its item, so that one mistake is not reported as many.
      if (isSound) check(event);
      else if (!/_(SNAPSHOT|DELTA)$/.test(event.type)) check({ ...event, input: undefined } as RunEvent);
      return isSound ? event : undefined;
    },
    end() {
      if (run === "none") report("no-events", "There are no AG-UI events. Send RUN_STARTED and what follows it.");
      if (run === "going") report("no-terminal", "The stream stops in mid-run. End it with RUN_FINISHED or RUN_ERROR.");
    },
  };
}
