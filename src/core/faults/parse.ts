import { didYouMean, show } from "../text/messages.js";
import type { FaultKind } from "./fault.js";
import { FAULT_KINDS, faultKind } from "./index.js";

/** A fault that was asked for. */
export interface Fault {
  kind: FaultKind;
  value: unknown;
  /** `drop=12` */
  text: string;
  /** From 0 to 1. Without one, the fault always strikes. */
  chance?: number;
}

/** A fault that cannot be applied. The message gives a good example. */
export class FaultError extends Error {}

/** `mark` is "#" where faults are typed with it, so that the example can be copied. */
function parseFault(written: string, mark: string): Fault {
  const [name = "", given] = written.replace(/^#/, "").split(/=(.*)/s);
  const kind = faultKind(name);
  if (!kind) {
    const names = FAULT_KINDS.map((known) => known.name);
    throw new FaultError(
      `There is no fault ${show(name)}.${didYouMean(name, names) || ` The faults are: ${names.join(", ")}.`}`,
    );
  }
  const text = given === undefined ? kind.name : `${kind.name}=${given}`;
  const typed = mark + kind.name;
  if (!kind.value) {
    if (given === undefined) return { kind, value: undefined, text };
    throw new FaultError(`${typed} takes no value, but was given ${show(given)}. For example: ${typed}`);
  }
  const { schema, expected, example } = kind.value;
  const result = schema.safeParse(given);
  if (result.success) return { kind, value: result.data, text };
  throw new FaultError(
    `The value of ${typed} must be ${expected}, but is ${show(given)}. For example: ${typed}=${example}`,
  );
}

/** Reads a fault that may end in a chance, as `fail@10%` does. */
function parseWithChance(written: string, mark: string): Fault {
  const [plain = "", given] = written.split(/@(.*)/s);
  const fault = parseFault(plain, mark);
  if (given === undefined) return fault;
  const percent = Number(/^(\d+(?:\.\d+)?)%$/.exec(given)?.[1]);
  if (percent <= 100) return { ...fault, chance: percent / 100 };
  const typed = mark + fault.text;
  throw new FaultError(
    `The chance of ${typed} must be from 0% to 100%, but is ${show(given)}. For example: ${typed}@10%`,
  );
}

/** A fault as it was given, with its chance. */
export function showFault({ text, chance }: Fault): string {
  return chance === undefined ? text : `${text}@${Number((chance * 100).toFixed(6))}%`;
}

/** The faults that strike one request. Of two that contradict each other, the earlier does. */
export function struckFaults(faults: readonly Fault[], draw: (fault: Fault) => number): Fault[] {
  const struck = faults.filter((fault) => fault.chance === undefined || draw(fault) < fault.chance);
  return struck.reduce<Fault[]>((kept, { chance: _, ...fault }) => withDefaults(kept, [fault]), []);
}

/** Faults with a chance may be listed together, because it is settled for each request which of them strike. */
const areCertain = (a: Fault, b: Fault): boolean => a.chance === undefined && b.chance === undefined;

/** What two faults disagree about, if anything. */
function conflictOf(a: Fault, b: Fault): string | undefined {
  if (!areCertain(a, b)) return undefined;
  if (a.kind === b.kind) return JSON.stringify(a.value) === JSON.stringify(b.value) ? undefined : "its value";
  return a.kind.claims?.find((claim) => b.kind.claims?.includes(claim));
}

/** Reads faults separated by spaces or commas, and adds them to `earlier`. Throws a FaultError. */
export function parseFaults(written: string | readonly string[], mark = "", earlier: readonly Fault[] = []): Fault[] {
  const faults = [...earlier];
  for (const word of [written]
    .flat()
    .join(" ")
    .split(/[\s,]+/)
    .filter(Boolean)) {
    const fault = parseWithChance(word, mark);
    for (const other of faults) {
      const claim = conflictOf(fault, other);
      if (!claim) continue;
      const [first, second] = [mark + other.text, mark + fault.text];
      throw new FaultError(
        `${first} and ${second} contradict each other: both decide ${claim}. Use one, for example: ${first}`,
      );
    }
    if (!faults.some((other) => other.kind === fault.kind && areCertain(other, fault))) faults.push(fault);
  }
  return faults;
}

/** For faults from a setting or a header: `toError` makes the error that fits where they were given. */
export function requireFaults(
  written: string | string[],
  toError: (message: string) => Error,
  earlier?: Fault[],
): Fault[] {
  try {
    return parseFaults(written, "", earlier);
  } catch (error) {
    throw error instanceof FaultError ? toError(error.message) : error;
  }
}

/** Adds the faults of the server or a scenario, except those that conflict with what a request asks for. */
export function withDefaults(asked: readonly Fault[], standing: readonly Fault[]): Fault[] {
  return [
    ...asked,
    ...standing.filter(
      (fault) => !asked.some((own) => (own.kind === fault.kind && areCertain(own, fault)) || conflictOf(own, fault)),
    ),
  ];
}
