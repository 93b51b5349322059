import { isTerminal, type RunEvent } from "./events.js";
import { type Item, itemOf } from "./items.js";
import { createOwnerCheck } from "./owners.js";
import type { Report } from "./rules.js";

/** Checks that events come in a legal order. Chunks must be expanded first. */
export function createOrderCheck(report: Report): (event: RunEvent) => void {
  let run: "unstarted" | "running" | "RUN_FINISHED" | "RUN_ERROR" = "unstarted";
  let checkOwner = createOwnerCheck(report);
  const open = new Map<string, Item>();
  const subagents = new Set<string>();

  function checkRun(event: RunEvent): void {
    if (event.type === "RUN_STARTED") {
      if (run === "running") {
        report("run-overlap", "RUN_STARTED comes while a run is going. End that run first.");
        return;
      }
      open.clear();
      subagents.clear();
      checkOwner = createOwnerCheck(report);
      run = "running";
    } else if (run === "unstarted" && event.type !== "RUN_ERROR") {
      report("first-event", `The first event is ${event.type}. Begin with RUN_STARTED.`);
      run = "running";
    } else if (run === "RUN_ERROR" || (run === "RUN_FINISHED" && event.type !== "RUN_ERROR")) {
      report("after-end", `${event.type} comes after ${run}, which ends the run. Send it earlier, or not at all.`);
    }
    if (event.type === "RUN_FINISHED" && run === "running") {
      for (const { kind, id } of open.values()) {
        report("left-open", `The ${kind.label} "${id}" is still open at RUN_FINISHED. Send ${kind.end} first.`, id);
      }
    }
    if (isTerminal(event)) run = event.type;
  }

  function checkItem(event: RunEvent, item: Item): void {
    const { kind, id, key, phase } = item;
    const style = kind.content ? ", and do not mix it with chunks" : "";
    if (phase !== "start") {
      if (!open.has(key)) {
        report(
          "not-open",
          `${event.type} names the ${kind.label} "${id}", which is not open. Send ${kind.start} first${style}.`,
        );
      }
      if (phase === "end") open.delete(key);
      return;
    }
    if (open.has(key)) {
      report("already-open", `The ${kind.label} "${id}" is already open. Start it once${style}.`);
    } else if (event.type === "SUBAGENT_STARTED") {
      const parent = event.parentSubagentRunId;
      if (subagents.has(id)) report("already-open", `The subagent "${id}" has already run. Give each a new id.`);
      if (parent !== undefined && !subagents.has(parent)) {
        report("not-open", `The parent subagent "${parent}" has not started. Send its SUBAGENT_STARTED first.`);
      }
      subagents.add(id);
    }
    open.set(key, item);
  }

  return (event) => {
    checkRun(event);
    const item = itemOf(event);
    if (item) checkItem(event, item);
    checkOwner(event);
  };
}
