import { EventSchema, JsonPatchSchema } from "@ag-ui/core/schemas";

/** Making these takes a tenth of start-up, which seldom needs them. The command's build defers it to the first call. */
export function agUiSchemas(): { event: typeof EventSchema; patch: typeof JsonPatchSchema } {
  return { event: EventSchema, patch: JsonPatchSchema };
}
