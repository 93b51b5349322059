import { isTerminal } from "../protocol/events.js";
import type { Cue, Source } from "../stream/timing.js";
import { rewritten } from "./apply.js";
import { cancel } from "./endings.js";
import { AT, type FaultContext } from "./fault.js";
import { stall } from "./pace.js";
import type { Fault } from "./parse.js";
import { insert, isText, standsFor } from "./places.js";

/** Stands in for "half-way", which nobody knows while a backend or a model is still writing. */
const DELTAS_BEFORE_FAULT = 3;

/** Faults that strike at one place do so as the stream passes. Those that restyle the run wait for all of it. */
export function withLiveFaults(source: Source, faults: Fault[], context: FaultContext): Source {
  const rewriting = faults.filter(({ kind }) => kind.rewrite);
  if (!rewriting.every(({ kind }) => kind.value === AT || kind === stall)) return rewritten(source, faults, context);
  return rewriting.reduce((cues, fault) => striking(cues, fault, context), source);
}

async function* striking(source: Source, { kind, value }: Fault, context: FaultContext): AsyncGenerator<Cue[]> {
  const at = kind === stall ? undefined : value;
  const sent: Cue[] = [];
  let deltas = 0;
  let hasStruck = false;
  let silence = 0;

  function isDue(): boolean {
    const last = sent.at(-1)?.event;
    if (typeof at === "number") return sent.length >= Math.max(at, kind === cancel ? 1 : 0);
    return typeof at === "string" ? !!last && standsFor(last, at) : deltas >= DELTAS_BEFORE_FAULT;
  }

  /** What the fault adds at this place. */
  function strike(): Cue[] {
    hasStruck = true;
    if (kind === stall) {
      silence = Number(value);
      return [];
    }
    const run = typeof at === "string" && !isDue() ? insert(sent, sent.length, context.borrow(at)) : sent;
    return kind.rewrite?.(run, typeof at === "string" ? at : run.length, context).slice(sent.length) ?? [];
  }

  const isOver = (): boolean => hasStruck && kind.group === "ending";
  for await (const batch of source) {
    for (const cue of batch) {
      const { event } = cue;
      const isLastChance = isTerminal(event) || (at === undefined && deltas > 0 && event.type === "TEXT_MESSAGE_END");
      if (!hasStruck && (isLastChance || isDue())) yield strike();
      if (isOver()) return;
      yield [{ ...cue, silence: cue.silence + silence }];
      silence = 0;
      if (hasStruck) continue;
      sent.push(cue);
      if (isText(event)) deltas++;
      // At once, for the next event may be long in coming.
      if (isDue()) yield strike();
      if (isOver()) return;
    }
  }
}
