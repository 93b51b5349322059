import { hasType } from "../protocol/events.js";
import type { Take } from "./take.js";

/** Fields that name a message, a tool call, a subagent or an interrupt, at any depth. */
const REFERENCE = /(message|tool_?call|entity|subagentRun|interrupt)_?ids?$/i;
/** These fields hold users' own data, in which no id is first looked for. */
const DATA = /^(value|snapshot|delta|patch|content|result|event|rawEvent|metadata|state)$/;
/** An id this long cannot be a coincidence, so it is renamed wherever it stands, as in state or inside a string. */
const DISTINCT = 16;
const LONGEST_SOUGHT = 500;
/** A shorter id in a string counts only as a field of JSON. The first group is that field's name. */
const SHORT_IN_JSON = String.raw`(?<="((?:message|parentMessage|tool_?[cC]all|interrupt|run|thread)_?[iI]d)\\*": ?\\*")[^"\\]{1,${DISTINCT - 1}}(?=\\*")`;

interface RecordedId {
  /** The middle of its new name. */
  label: string;
  /** The first part that has it. */
  first: number;
  /** Another id with which it ends. */
  tail?: string;
}

/** The ids in a recording. */
export interface RecordedIds {
  known: Map<string, RecordedId>;
  /** Finds them, and the thread and run ids, inside a text. */
  pattern: RegExp;
}

/** Whether a field holds a protocol id. A plain `id` counts when its object looks like a message, call or interrupt. */
export function isId(holder: object, key: string): boolean {
  return key === "id" ? "role" in holder || "function" in holder || "reason" in holder : REFERENCE.test(key);
}

function patternFor(ids: unknown[]): RegExp {
  const sought = [...new Set(ids)]
    .filter((id): id is string => typeof id === "string" && id.length >= DISTINCT && id.length <= LONGEST_SOUGHT)
    .sort((a, b) => b.length - a.length)
    .map((id) => id.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp([...sought, SHORT_IN_JSON].join("|"), "g");
}

export function findIds({ parts, isShared }: Take): RecordedIds {
  const known = new Map<string, RecordedId>();
  const others: unknown[] = [];
  for (const [first, { frames, awaits }] of parts.entries()) {
    const counts = new Map<string, number>();
    /** Takes of one turn differ in what they say, so each kind of id is counted by itself. */
    const sharedLabel = (kind: string): string => {
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return `${first}${kind}${counts.get(kind)}`;
    };
    for (const event of frames.map(({ value }) => value).filter(hasType)) {
      others.push(event.threadId, event.runId);
      // The replacer is only a way to visit every field.
      JSON.stringify(event, function (this: object, key, id: unknown) {
        if (typeof id === "string" && id && isId(this, key) && !known.has(id)) {
          const kind = awaits.has(id) ? "w" : event.type.replace(/[^A-Z]/g, "").slice(0, 2);
          known.set(id, { label: isShared ? sharedLabel(kind) : String(known.size), first });
        }
        return DATA.test(key) ? 0 : id;
      });
    }
  }
  const pattern = patternFor([...known.keys(), ...others]);
  for (const [id, recorded] of known) {
    const tails = [...id.slice(1).matchAll(pattern)].map(([match]) => match);
    recorded.tail = tails.find((tail) => known.has(tail) && id.endsWith(tail));
  }
  return { known, pattern };
}
