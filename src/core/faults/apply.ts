import type { EventStream, TimedEvent } from "../stream/timing.js";
import type { FaultContext } from "./fault.js";
import { FAULT_KINDS } from "./index.js";
import type { Fault } from "./parse.js";
import { afterOpening, insert, matchesType } from "./places.js";

/** A source that cannot be read ahead without delaying the run, and so puts the faults in by itself. */
export interface LiveSource extends EventStream {
  withFaults(faults: Fault[], context: FaultContext): EventStream;
}

/** Changes `context.delivery`, and returns the run as the faults leave it. */
export function applyFaults(
  source: EventStream | LiveSource,
  asked: readonly Fault[],
  context: FaultContext,
): EventStream {
  const faults = asked.toSorted((a, b) => FAULT_KINDS.indexOf(a.kind) - FAULT_KINDS.indexOf(b.kind));
  for (const { kind, value } of faults) kind.deliver?.(value, context);
  if ("withFaults" in source) {
    context.delivery.live = true;
    return source.withFaults(faults, context);
  }
  return faults.some(({ kind }) => kind.rewrite) ? rewritten(source, faults, context) : source;
}

/** "Half-way" and "the last step" are known only at the end, so these faults read the whole run first. */
export async function* rewritten(
  source: EventStream,
  faults: Fault[],
  context: FaultContext,
): AsyncGenerator<TimedEvent[]> {
  const batches: TimedEvent[][] = [];
  for await (const batch of source) batches.push(batch);
  // A live source has failed with an HTTP error, so there is no run to change.
  if (context.delivery.plain) return;
  let run = batches.flat();

  for (const { kind, value } of faults) {
    const type = kind.needs?.(value);
    if (type === undefined || run.some(({ event }) => matchesType(event, type))) continue;
    // At the start, because a call added after a frontend's call would look like the one to continue from.
    run = insert(run, afterOpening(run), context.sampleEvents(type));
  }
  for (const { kind, value } of faults) run = kind.rewrite?.(run, value, context) ?? run;
  yield run;
}
