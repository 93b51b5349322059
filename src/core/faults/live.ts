import { isTerminal } from "../protocol/events.js";
import type { EventStream, TimedEvent } from "../stream/timing.js";
import { rewritten } from "./apply.js";
import { cancel } from "./endings.js";
import { AT, type FaultContext } from "./fault.js";
import { stall } from "./pace.js";
import type { Fault } from "./parse.js";
import { insert, isText, matchesType } from "./places.js";

/** Stands in for "half-way", which nobody knows while a backend or a model is still writing. */
const DELTAS_BEFORE_FAULT = 3;

/** Faults that strike at one place do so as the stream passes. Those that restyle the run wait for all of it. */
export function withLiveFaults(source: EventStream, faults: Fault[], context: FaultContext): EventStream {
  const rewriting = faults.filter(({ kind }) => kind.rewrite);
  if (!rewriting.every(({ kind }) => kind.value === AT || kind === stall)) return rewritten(source, faults, context);
  return rewriting.reduce((events, fault) => striking(events, fault, context), source);
}

async function* striking(
  source: EventStream,
  { kind, value }: Fault,
  context: FaultContext,
): AsyncGenerator<TimedEvent[]> {
  const at = kind === stall ? undefined : value;
  const sent: TimedEvent[] = [];
  let deltas = 0;
  let hasStruck = false;
  let silence = 0;

  function isDue(): boolean {
    const last = sent.at(-1)?.event;
    if (typeof at === "number") return sent.length >= Math.max(at, kind === cancel ? 1 : 0);
    return typeof at === "string" ? !!last && matchesType(last, at) : deltas >= DELTAS_BEFORE_FAULT;
  }

  /** What the fault adds at this place. */
  function strike(): TimedEvent[] {
    hasStruck = true;
    if (kind === stall) {
      silence = Number(value);
      return [];
    }
    const run = typeof at === "string" && !isDue() ? insert(sent, sent.length, context.sampleEvents(at)) : sent;
    return kind.rewrite?.(run, typeof at === "string" ? at : run.length, context).slice(sent.length) ?? [];
  }

  const isOver = (): boolean => hasStruck && kind.group === "ending";
  for await (const batch of source) {
    for (const item of batch) {
      const { event } = item;
      const isLastChance = isTerminal(event) || (at === undefined && deltas > 0 && event.type === "TEXT_MESSAGE_END");
      if (!hasStruck && (isLastChance || isDue())) yield strike();
      if (isOver()) return;
      yield [{ ...item, silence: item.silence + silence }];
      silence = 0;
      if (hasStruck) continue;
      sent.push(item);
      if (isText(event)) deltas++;
      // At once, for the next event may be long in coming.
      if (isDue()) yield strike();
      if (isOver()) return;
    }
  }
}
