// A replay renames ids by one rule: those that were equal stay equal, and those that differed still differ.
import { mapLeaves } from "../data/exact-json.js";
import { isRecord } from "../data/json.js";
import { type Edit, editDeltas, edited } from "../protocol/edits.js";
import { hasType } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import { fingerprint, type NewId } from "../text/ids.js";
import { DISTINCT, isId, type RecordedIds } from "./recorded-ids.js";
import { partFor, type Recording } from "./recording.js";

/** An id may equal one of these by chance, as an interrupt that is named after its tool does. */
const NEVER_AN_ID = /^(type|name|toolCallName|stepName|activityType|reason)$/;
const isUnlikeData = (text: string): boolean =>
  /^[a-z]+[-_]?\w*\d[\w-]*$/i.test(text) && text.length > 3 && text.length < DISTINCT;
const STEM = /id_[^_]+(?=_[^_]+_[^_]+$)/;

export interface Renamer {
  /** The new id of a message, a tool call, a subagent or an interrupt. */
  nameOf(recorded: string): string;
  /** Gives a recorded id a name that the client already has. */
  fix(recorded: string, name: string): void;
  /** Renames every copy of every id in these events. */
  rename(events: unknown[]): unknown[];
}

/** Whether the ids that a request answers come from a turn that this recording began. */
export function beganTurn({ name }: Recording, { continuation }: Turn): boolean {
  return continuation?.ids.some((id) => STEM.exec(id)?.[0].endsWith(fingerprint(name))) ?? false;
}

/** The first thread or run id of a part becomes the request's. Any other gets a fresh one. */
function namesOf(field: "threadId" | "runId", events: unknown[], turn: Turn, newId: NewId): Map<string, string> {
  const names = new Map<string, string>();
  for (const event of events.filter(hasType)) {
    for (const { [field]: id } of [event, event.input].filter(isRecord)) {
      if (typeof id !== "string" || names.has(id)) continue;
      names.set(id, names.size === 0 ? turn[field] : newId(field.slice(0, -2)));
    }
  }
  return names;
}

/**
 * Fresh ids are `id_<stem>_<label>_<resume id>`. A request that continues brings back the stem, so a later part names
 * earlier things as they were named, and the resume id says which part is next.
 */
export function createRenamer(recording: Recording, ids: RecordedIds, turn: Turn, newId: NewId): Renamer {
  const { parts, resumeIds, isShared } = recording;
  const current = partFor(recording, turn);
  const answered =
    turn.continuation?.ids.filter((id) => current > 0 && id.endsWith(resumeIds[current - 1] ?? "")) ?? [];
  const stem = STEM.exec(answered[0] ?? "")?.[0] ?? newId("id") + (isShared ? fingerprint(recording.name) : "");
  const values = parts[current]?.frames.map(({ value }) => value) ?? [];
  const [threads, runs] = [namesOf("threadId", values, turn, newId), namesOf("runId", values, turn, newId)];
  const names = new Map<string, string>();

  /** Some backends use one id for every call, so the new id names the latest part that waits for it. */
  const homeOf = (id: string): number =>
    Math.max(
      ids.known.get(id)?.first ?? 0,
      parts.findLastIndex(({ awaits }, index) => index <= current && awaits.has(id)),
    );

  /** An id such as `<run id>::<tool call id>` keeps its form, because a client may take it apart. */
  function joinedName(id: string, tail: string): string {
    const end = nameOf(tail);
    const given = parts[current - 1]?.awaits.has(id) && answered.find((one) => one !== end && one.endsWith(end));
    return given || id.slice(0, -tail.length).replace(/[\w-]+/g, (word) => otherName(word) ?? word) + end;
  }

  function freshName(id: string, label: string, tail: string | undefined): string {
    const home = homeOf(id);
    if (tail !== undefined && homeOf(tail) === home) return joinedName(id, tail);
    // Nothing refers to these later, and a reply that is given twice must get new ones.
    const isLastWord = home > 0 && home === parts.length - 1 && !(isShared && parts[home]?.awaits.has(id));
    return isLastWord ? newId("id") : `${stem}_${label}_${resumeIds[home]}`;
  }

  function nameOf(id: string): string {
    const recorded = ids.known.get(id);
    if (recorded && !names.has(id)) names.set(id, freshName(id, recorded.label, recorded.tail));
    return names.get(id) ?? id;
  }

  const otherName = (id: string): string | undefined => runs.get(id) ?? threads.get(id);

  /** A short id is known only by its field, because "1" may name a run, a message and an order. */
  function nameIn(field: string | undefined, id: string): string {
    if (field === undefined) return ids.known.has(id) ? nameOf(id) : (otherName(id) ?? id);
    if (/^thread_?id$/i.test(field)) return threads.get(id) ?? id;
    return /^run_?id$/i.test(field) ? (runs.get(id) ?? id) : nameOf(id);
  }

  const editsIn = (text: string): Edit[] =>
    [...ids.mentionsIn(text)].map(({ id, from, field }) => ({ from, to: from + id.length, text: nameIn(field, id) }));

  function renameLeaf(leaf: unknown, key: string, holder: object): unknown {
    if (typeof leaf !== "string" || key === "delta" || NEVER_AN_ID.test(key)) return leaf;
    // State may be keyed by a message's id. A short one counts only if it is more than a word or a number.
    if (key === "" && leaf.length < DISTINCT) return isUnlikeData(leaf) ? nameOf(leaf) : leaf;
    if (isUnlikeData(leaf) && ids.known.has(leaf) && !/^(thread|run)_?id$/i.test(key)) return nameOf(leaf);
    if ((key === "path" || key === "from") && "op" in holder)
      return leaf.replace(/[^/]+/g, (part) =>
        isUnlikeData(part) && ids.known.has(part) ? nameOf(part) : edited(part, editsIn(part)),
      );
    const name = isId(holder, key) || /^(thread|run)_?id$/i.test(key) ? nameIn(key, leaf) : leaf;
    return name === leaf ? edited(leaf, editsIn(leaf)) : name;
  }

  return {
    nameOf,
    fix: (recorded, name) => void names.set(recorded, name),
    rename: (events) => editDeltas(events, editsIn).map((event) => mapLeaves(event, renameLeaf)),
  };
}
