import type { JsonPatch } from "@ag-ui/core";
import type * as z from "zod";
import { fillJson, fillText } from "../data/templates.js";
import { fields } from "../data/validation.js";
import { patched } from "../protocol/patches.js";
import type { StepKind } from "./context.js";
import { Json, JsonObject, Name, Patch } from "./parts.js";
import type { Values } from "./values.js";

export const StateStep = fields({ state: Json });
export const PatchStep = fields({ patch: Patch });

export function fillPatch(patch: JsonPatch, values: Values): JsonPatch {
  return patch.map((operation) => ({
    ...operation,
    // A lone ~ from the request would make the pointer malformed.
    path: fillText(operation.path, values).replace(/~(?![01])/g, "~0"),
    ...("value" in operation && { value: fillJson(operation.value, values) }),
  }));
}

export const state: StepKind<z.output<typeof StateStep>> = {
  name: "state",
  description: "`STATE_SNAPSHOT`: replaces the shared state.",
  schema: StateStep,
  *play(step, { values }) {
    values.state = fillJson(step.state, values);
    yield { type: "STATE_SNAPSHOT", snapshot: values.state };
  },
};

export const patch: StepKind<z.output<typeof PatchStep>> = {
  name: "patch",
  description: "`STATE_DELTA`: changes the shared state with a list of JSON Patch operations.",
  schema: PatchStep,
  *play(step, { values }) {
    const delta = fillPatch(step.patch, values);
    const outcome = patched(values.state ?? {}, delta);
    if ("value" in outcome) values.state = outcome.value;
    yield { type: "STATE_DELTA", delta };
  },
};

export const ActivityStep = fields({ activity: Name, content: JsonObject.optional(), patch: Patch.optional() }).refine(
  (step) => (step.content === undefined) !== (step.patch === undefined),
  'an activity with either "content" or "patch"',
);

export const activity: StepKind<z.output<typeof ActivityStep>> = {
  name: "activity",
  description:
    "With `content`, an `ACTIVITY_SNAPSHOT` of that type. With `patch`, an `ACTIVITY_DELTA` to this run's latest activity of that type.",
  schema: ActivityStep,
  *play({ activity: activityType, content = {}, patch }, context) {
    if (patch) {
      // With no such activity the id stays empty, which the check at load reports.
      const { messageId = "", owner } = context.activities.get(activityType) ?? {};
      const filled = fillPatch(patch, context.values);
      yield { type: "ACTIVITY_DELTA", messageId, activityType, patch: filled, subagentRunId: owner };
      return;
    }
    const messageId = context.newId("msg");
    context.activities.set(activityType, { messageId, owner: context.owner });
    context.messageId = undefined;
    yield { type: "ACTIVITY_SNAPSHOT", messageId, activityType, content: fillJson(content, context.values) };
  },
};
