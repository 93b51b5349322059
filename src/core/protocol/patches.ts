import type { JsonPatch } from "@ag-ui/core";
import jsonPatch from "fast-json-patch";
import type { RunEvent } from "./events.js";
import type { Report } from "./rules.js";

/** Applies a patch to a copy, with the library and the settings that the reference client uses. */
export function patched(document: unknown, patch: JsonPatch): { value: unknown } | { error: string } {
  try {
    // The library puts the patch's own objects into the result, where a later operation would change them.
    return { value: jsonPatch.applyPatch(document, structuredClone(patch), true, false).newDocument };
  } catch (error) {
    const operation = error instanceof jsonPatch.JsonPatchError ? ` (${JSON.stringify(error.operation)})` : "";
    return { error: `${String(error instanceof Error ? error.message : error).split("\n")[0]}${operation}` };
  }
}

/** Checks patches against the snapshots before them. State with no snapshot is the client's, and unknown here. */
export function createPatchCheck(report: Report): (event: RunEvent) => void {
  const documents = new Map<string, unknown>();

  function apply(name: string, patch: JsonPatch): void {
    if (!documents.has(name)) return;
    const outcome = patched(documents.get(name), patch);
    if ("value" in outcome) documents.set(name, outcome.value);
    else
      report("patch", `The patch does not apply to the ${name}: ${outcome.error}. Correct its path or the snapshot.`);
  }

  return (event) => {
    if (event.type === "STATE_SNAPSHOT") documents.set("state", event.snapshot);
    else if (event.type === "STATE_DELTA") apply("state", event.delta);
    else if (event.type === "ACTIVITY_DELTA") apply(`activity "${event.messageId}"`, event.patch);
    else if (event.type === "ACTIVITY_SNAPSHOT") {
      const name = `activity "${event.messageId}"`;
      if (event.replace !== false || !documents.has(name)) documents.set(name, event.content);
    }
  };
}
