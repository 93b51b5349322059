import type { Turn } from "../routes/turn.js";
import type { NewId } from "../text/ids.js";
import type { Part } from "./parts.js";

/** Fields that name a message, a tool call, a subagent or an interrupt, at any depth. */
const REFERENCE = /(message|tool_?call|entity|subagentRun|interrupt)_?ids?$/i;
/** An id this long cannot be a coincidence, so it is renamed wherever it stands, as in state. */
const DISTINCT = 16;

/** Each recorded id, with its number and the first part that has it. */
export type RecordedIds = Map<string, { number: number; first: number }>;

/** Whether a field holds a protocol id. A plain `id` counts when its object looks like a message, call or interrupt. */
function isId(holder: object, key: string): boolean {
  return key === "id" ? "role" in holder || "function" in holder || "reason" in holder : REFERENCE.test(key);
}

export function findIds(parts: Part[]): RecordedIds {
  const ids: RecordedIds = new Map();
  for (const [first, { frames }] of parts.entries()) {
    // The replacer is only a way to visit every field. It skips the fields that hold users' own data.
    JSON.stringify(
      frames.map(({ value }) => value),
      function (this: object, key, value: unknown) {
        if (typeof value === "string" && value && isId(this, key) && !ids.has(value))
          ids.set(value, { number: ids.size, first });
        return /^(value|snapshot|delta|patch|content|result|event|rawEvent|metadata|state)$/.test(key) ? 0 : value;
      },
    );
  }
  return ids;
}

/**
 * A reviver that gives a part's events fresh ids: `id_<turn>_<number>_<resume id>`. A request that continues brings back
 * the first piece, so a later part names earlier things as they were named, and the resume id says which part is next.
 */
export function renamer(
  turn: Turn,
  newId: NewId,
  ids: RecordedIds,
  parts: Part[],
  current: number,
  resumeIdOf: (part: number) => string,
): (this: object, key: string, value: unknown) => unknown {
  const answered = turn.continuation?.ids.find((id) => id.endsWith(resumeIdOf(current - 1)));
  const stem = /^id_[^_]+/.exec(answered ?? "")?.[0] ?? newId("id");
  const fresh = new Map<string, string>();

  function rename(value: unknown): unknown {
    const recorded = typeof value === "string" && ids.get(value);
    if (!recorded) return value;
    if (!fresh.has(value)) {
      // Some backends use one id for every call, so the new id names the latest part that waits for it.
      const home = Math.max(
        recorded.first,
        parts.findLastIndex(({ awaits }, index) => index <= current && awaits.has(value)),
      );
      const isLastWord = home > 0 && home === parts.length - 1;
      fresh.set(value, isLastWord ? newId("id") : `${stem}_${recorded.number}_${resumeIdOf(home)}`);
    }
    return fresh.get(value);
  }

  return function (key, value) {
    if (!isId(this, key))
      return key !== "delta" && typeof value === "string" && value.length >= DISTINCT ? rename(value) : value;
    return Array.isArray(value) ? value.map(rename) : rename(value);
  };
}
