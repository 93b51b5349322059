import { isTerminal } from "../protocol/events.js";
import type { Delivery } from "../stream/delivery.js";
import { ConnectionLost, type EventStream, type TimedEvent } from "../stream/timing.js";
import { show } from "../text/messages.js";
import { cancel, drop } from "./endings.js";
import { AT, type FaultContext, type FaultKind } from "./fault.js";
import { FAULT_KINDS } from "./index.js";
import { stall } from "./pace.js";
import type { Fault } from "./parse.js";
import { afterOpening, insert, isAt, isText, matchesType, stepAt } from "./places.js";

/** Stands in for "half-way", which nobody knows while a backend or a model is still writing. */
const DELTAS_BEFORE_FAULT = 3;

/** Gives a run's events and its delivery as the faults leave them. */
export function applyFaults(
  original: EventStream,
  usual: Delivery,
  asked: readonly Fault[],
  context: FaultContext,
): { events: EventStream; delivery: Delivery } {
  const faults = asked.toSorted((a, b) => FAULT_KINDS.indexOf(a.kind) - FAULT_KINDS.indexOf(b.kind));
  const delivery = { ...usual };
  for (const { kind, value } of faults) Object.assign(delivery, kind.deliver?.(value, delivery, context));

  const events = faults.reduce((stream, { kind }) => (kind.change ? changed(stream, kind, context) : stream), original);
  const rewriting = faults.filter(({ kind }) => kind.rewrite);
  // Reading a live stream to its end would hold it back, so faults that act at one place are applied as it passes.
  const inPassing = rewriting.every(({ kind }) => delivery.live && (kind.value === AT || kind === stall));
  if (!inPassing) return { events: rewriteWhole(events, rewriting, context), delivery };
  // A backend that closes before the place of a drop must still be seen to close.
  delivery.drop = false;
  return { events: rewriting.reduce((stream, fault) => rewriteInPassing(stream, fault, context), events), delivery };
}

async function* changed(events: EventStream, kind: FaultKind, context: FaultContext): EventStream {
  for await (const batch of events)
    yield batch.aside
      ? batch
      : batch.map((item) => ({ ...item, event: kind.change?.(item.event, context) ?? item.event }));
}

/** Reads the whole run first, because "half-way" and "the last step" are known only at its end. */
async function* rewriteWhole(events: EventStream, faults: Fault[], context: FaultContext): EventStream {
  const batches: TimedEvent[][] = [];
  let lost: ConnectionLost | undefined;
  try {
    for await (const batch of events) {
      if (batch.aside) yield batch;
      else batches.push(batch);
    }
  } catch (error) {
    if (!(error instanceof ConnectionLost)) throw error;
    lost = error;
  }
  let run = batches.flat();
  for (const { kind, value, text } of faults) {
    const step = stepAt(value);
    if (step !== undefined && !run.some(({ event }) => isAt(event, { step })))
      context.warn(`The run has no step ${show(step)}, so ${text} struck half-way.`);
    const type = kind.needs?.(value);
    if (type === undefined || run.some(({ event }) => matchesType(event, type))) continue;
    // They go at the start, because a call added after a frontend's call would look like the one to continue from.
    run = insert(run, afterOpening(run), context.sampleEvents(type));
  }
  for (const { kind, value } of faults) run = kind.rewrite?.(run, value, context) ?? run;
  yield run;
  if (lost) throw lost;
}

/** Passes events on until the fault's place, and there adds what the fault would add to a run that ended there. */
async function* rewriteInPassing(events: EventStream, { kind, value }: Fault, context: FaultContext): EventStream {
  const at = kind === stall ? undefined : value;
  const step = stepAt(at);
  const sent: TimedEvent[] = [];
  let deltas = 0;
  let isApplied = false;
  let silence = 0;

  function isDue(): boolean {
    const last = sent.at(-1)?.event;
    if (typeof at === "number") return sent.length >= Math.max(at, kind === cancel ? 1 : 0);
    const place = typeof at === "string" ? at : step === undefined ? undefined : { step };
    return place ? !!last && isAt(last, place) : deltas >= DELTAS_BEFORE_FAULT;
  }

  function apply(): TimedEvent[] {
    isApplied = true;
    if (kind === stall) {
      silence = Number(value);
      return [];
    }
    const run = typeof at === "string" && !isDue() ? insert(sent, sent.length, context.sampleEvents(at)) : sent;
    return kind.rewrite?.(run, typeof at === "string" ? at : run.length, context).slice(sent.length) ?? [];
  }

  function isOver(): boolean {
    if (isApplied && kind === drop) throw new ConnectionLost();
    return isApplied && kind.group === "ending";
  }

  for await (const batch of events) {
    if (batch.aside) yield batch;
    for (const item of batch) {
      const { event } = item;
      const isLastChance = isTerminal(event) || (at === undefined && deltas > 0 && event.type === "TEXT_MESSAGE_END");
      if (!isApplied && (isLastChance || isDue())) yield apply();
      if (isOver()) return;
      yield [{ ...item, silence: item.silence + silence }];
      silence = 0;
      if (isApplied) continue;
      sent.push(item);
      if (isText(event)) deltas++;
      // The fault does not wait for the next event, which may be long in coming.
      if (isDue()) yield apply();
      if (isOver()) return;
    }
  }
}
