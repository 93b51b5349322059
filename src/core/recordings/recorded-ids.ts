import { hasType } from "../protocol/events.js";
import type { Recording } from "./recording.js";

/** Fields that name a message, a tool call, a subagent or an interrupt, at any depth. */
const REFERENCE = /(message|tool_?call|entity|subagentRun|interrupt)_?ids?$/i;
/** These fields hold users' own data, in which no id is first looked for. */
const DATA = /^(value|snapshot|delta|patch|content|result|event|rawEvent|metadata|state)$/;
/** An id this long cannot be a coincidence, so it is renamed wherever it stands, as in state or inside a string. */
export const DISTINCT = 16;
/** A longer word is an attachment. */
const LONGEST_WORD = 2000;
/** A long word, or a short value of an id's field in JSON text. The first group is that field's name. */
const CANDIDATE =
  /[^\s"\\]{16,}|(?<="((?:message|parentMessage|tool_?[cC]all|interrupt|run|thread)_?[iI]d)\\*": ?\\*")[^\s"\\]+(?=\\*")/g;

/** An id inside a text. A short one counts only as the value of a `field`. */
export interface Mention {
  id: string;
  from: number;
  field?: string;
}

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
  mentionsIn(text: string): Iterable<Mention>;
}

/** Whether a field holds a protocol id. A plain `id` counts when its object looks like a message, call or interrupt. */
export function isId(holder: object, key: string): boolean {
  return key === "id" ? "role" in holder || "function" in holder || "reason" in holder : REFERENCE.test(key);
}

/** Looks ids up by their beginnings, because one pattern for thousands of ids would take quadratic time. */
function mentionFinder(all: unknown[]): RecordedIds["mentionsIn"] {
  const ids = new Set(all.filter((id): id is string => typeof id === "string" && id.length >= DISTINCT));
  const lengths = new Map<string, Set<number>>();
  for (const id of [...ids].sort((a, b) => b.length - a.length)) {
    const start = id.slice(0, DISTINCT);
    lengths.set(start, (lengths.get(start) ?? new Set<number>()).add(id.length));
  }
  return function* (text) {
    if (ids.has(text)) return yield { id: text, from: 0 };
    for (const { 0: word, 1: field, index } of text.matchAll(CANDIDATE)) {
      if (field) yield { id: word, from: index, field };
      for (let at = 0; at + DISTINCT <= word.length && word.length <= LONGEST_WORD; at++) {
        const pieces = [...(lengths.get(word.slice(at, at + DISTINCT)) ?? [])].map((size) => word.slice(at, at + size));
        const id = pieces.find((piece) => ids.has(piece));
        if (id === undefined) continue;
        yield { id, from: index + at };
        at += id.length - 1;
      }
    }
  };
}

export function findIds({ parts, isShared }: Recording): RecordedIds {
  const known = new Map<string, RecordedId>();
  const others: unknown[] = [];
  for (const [first, { frames, awaits }] of parts.entries()) {
    const counts = new Map<string, number>();
    /** Recordings of one turn differ in what they say, so each kind of id is counted by itself. */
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
  const mentionsIn = mentionFinder([...known.keys(), ...others]);
  for (const [id, recorded] of known) {
    const tails = [...mentionsIn(id.slice(1))].map((mention) => mention.id);
    recorded.tail = tails.find((tail) => known.has(tail) && id.endsWith(tail));
  }
  return { known, mentionsIn };
}
