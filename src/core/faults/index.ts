import { disabled } from "./answer.js";
import { chunks, duplicateIds, emptyDelta, noArgs, renamedMessage, tiny, triads } from "./awkward.js";
import { cancel, cut, drop, empty, fail } from "./endings.js";
import type { FaultGroup, FaultKind } from "./fault.js";
import { badJson, comments, crlf, done, multiline, named, split } from "./framing.js";
import { flaky, gateway, http, noCors } from "./http.js";
import { burst, instant, pause, slow, stall, wait } from "./pace.js";
import { afterEnd, badPatch, mixedChunks, noStart, nullFields, openStep, unknownEvent } from "./wrong.js";

/** Every fault, in the order in which they are applied, so that the order of typing makes no difference. */
export const FAULT_KINDS: readonly FaultKind[] = [
  // What the run says.
  ...[disabled, noArgs, renamedMessage, duplicateIds, badPatch],
  // The style that it says it in.
  ...[triads, chunks, tiny, emptyDelta, mixedChunks, nullFields, unknownEvent, noStart],
  // Where it stops. A count of events counts those that the faults above have added, but no broken frame.
  // The first two close what is open, so `open-step` comes after them.
  ...[cancel, empty, openStep, fail, drop, cut, afterEnd, badJson],
  ...[slow, instant, wait, stall, burst, pause],
  ...[split, multiline, comments, named, crlf, done],
  ...[http, gateway, noCors, flaky],
];

export const FAULT_GROUPS: Record<FaultGroup, string> = {
  pace: "Pace",
  ending: "Ending",
  answer: "Answer route",
  http: "HTTP",
  awkward: "Legal but awkward",
  tolerated: "Wrong, but the 1.0 client goes on",
  illegal: "Illegal",
};

export function faultKind(name: string): FaultKind | undefined {
  return FAULT_KINDS.find((kind) => kind.name === name.toLowerCase());
}

/** A fault as lists show it. */
export interface FaultListing {
  name: string;
  group: FaultGroup;
  /** `#drop[=AT]` */
  usage: string;
  example: string;
  description: string;
  goodUi: string;
}

export function listFaults(): FaultListing[] {
  const groups = Object.keys(FAULT_GROUPS);
  return FAULT_KINDS.toSorted((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group)).map(
    ({ name, group, value, description, goodUi }) => {
      const isPlace = value?.label === "AT";
      const example = value && !isPlace ? `#${name}=${value.example}` : `#${name}`;
      return { name, group, usage: isPlace ? `#${name}[=AT]` : example, example, description, goodUi };
    },
  );
}

export function listFaultGroups(): { title: string; faults: FaultListing[] }[] {
  const all = listFaults();
  return Object.entries(FAULT_GROUPS).map(([key, title]) => ({
    title,
    faults: all.filter(({ group }) => group === key),
  }));
}
