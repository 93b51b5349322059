import type { JsonPatch } from "@ag-ui/core";
import jsonPatch from "fast-json-patch";
import { reasonOf } from "../text/messages.js";
import type { RunEvent } from "./events.js";
import type { Report } from "./rules.js";

/** Applies a patch, to a copy unless `inPlace`, with the library and the checks that the reference client uses. */
function patched(document: unknown, patch: JsonPatch, inPlace = false): { value: unknown } | { error: string } {
  try {
    // The library puts the patch's own objects into the result, where a later operation would change them.
    return { value: jsonPatch.applyPatch(document, structuredClone(patch), true, inPlace).newDocument };
  } catch (error) {
    const operation = error instanceof jsonPatch.JsonPatchError ? ` (${JSON.stringify(error.operation)})` : "";
    return { error: `${reasonOf(error).split("\n")[0]}${operation}` };
  }
}

/** A value that takes patches. It is copied once and then changed in place, since a copy for each would take quadratic time. */
export class PatchedValue {
  value: unknown;
  readonly #base: unknown;
  readonly #applied: JsonPatch[] = [];

  /** `base` is never changed. */
  constructor(base: unknown) {
    this.value = base;
    this.#base = base;
  }

  /** Gives the reason if the patch does not apply. The value is then as it was, as in a client. */
  apply(patch: JsonPatch): string | undefined {
    const isOwnCopy = this.#applied.length > 0;
    const outcome = patched(this.value ?? {}, patch, isOwnCopy);
    if ("value" in outcome) {
      this.value = outcome.value;
      this.#applied.push(patch);
      return undefined;
    }
    const mayBeHalfApplied = isOwnCopy && (patch.length > 1 || patch[0]?.op === "move");
    const undone = mayBeHalfApplied && patched(this.#base ?? {}, this.#applied.flat());
    if (undone && "value" in undone) this.value = undone.value;
    return outcome.error;
  }
}

/** Checks each patch against the snapshot before it. Without a snapshot, only the client knows the state. */
export function createPatchCheck(report: Report): (event: RunEvent) => void {
  const documents = new Map<string, unknown>();
  let thread: string | undefined;

  function apply(name: string, patch: JsonPatch): void {
    if (!documents.has(name)) return;
    for (const [index, operation] of patch.entries()) {
      // This patches in place, because a copy for every patch would make a long stream take quadratic time.
      const outcome = patched(documents.get(name), [operation], true);
      if ("value" in outcome) {
        documents.set(name, outcome.value);
        continue;
      }
      report("patch", `The patch does not apply to the ${name}: ${outcome.error}. Correct its path or the snapshot.`);
      // The client undoes a half-applied patch, so what it holds is unknown until the next snapshot.
      if (index > 0 || operation.op === "move") documents.delete(name);
      return;
    }
  }

  return (event) => {
    if (event.type === "RUN_STARTED") {
      if (event.threadId !== thread) documents.clear();
      thread = event.threadId;
    } else if (event.type === "MESSAGES_SNAPSHOT") {
      // A snapshot of the messages may give an activity other content.
      for (const { id } of event.messages) documents.delete(`activity "${id}"`);
    } else if (event.type === "STATE_SNAPSHOT") documents.set("state", structuredClone(event.snapshot));
    else if (event.type === "STATE_DELTA") apply("state", event.delta);
    else if (event.type === "ACTIVITY_DELTA") apply(`activity "${event.messageId}"`, event.patch);
    else if (event.type === "ACTIVITY_SNAPSHOT") {
      const name = `activity "${event.messageId}"`;
      if (event.replace !== false || !documents.has(name)) documents.set(name, structuredClone(event.content));
    }
  };
}
