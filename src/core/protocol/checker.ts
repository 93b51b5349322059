import { EventType } from "@ag-ui/core";
import { EventSchema } from "@ag-ui/core/schemas";
import { describeIssue } from "../data/validation.js";
import { didYouMean } from "../text/messages.js";
import { createChunkExpander } from "./chunks.js";
import type { RunEvent } from "./events.js";
import { createOrderCheck } from "./order.js";
import { createPatchCheck } from "./patches.js";
import type { Report } from "./rules.js";

export const EVENT_TYPES: readonly string[] = Object.values(EventType);

/** Whether an event has the fields that its type requires. */
export function checkShape(event: RunEvent, report: Report): boolean {
  if (!EVENT_TYPES.includes(event.type)) {
    report("event-shape", `Unknown event type ${JSON.stringify(event.type)}.${didYouMean(event.type, EVENT_TYPES)}`);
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
