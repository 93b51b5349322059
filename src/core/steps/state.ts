import type { JsonPatch } from "@ag-ui/core";
import type * as z from "zod";
import { fields } from "../data/validation.js";
import { PatchedValue } from "../protocol/patches.js";
import { shorten } from "../text/messages.js";
import type { StepContext, StepKind } from "./context.js";
import { Json, JsonObject, Name, Patch } from "./parts.js";
import type { Filler } from "./placeholders.js";

export const StateStep = fields({ state: Json });
export const PatchStep = fields({ patch: Patch });

function fillPatch(patch: JsonPatch, fill: Filler): JsonPatch {
  // A lone ~ from the request would make the pointer malformed.
  const pointer = (written: string): string => fill.text(written).replace(/~(?![01])/g, "~0");
  return patch.map((operation) => ({
    ...operation,
    path: pointer(operation.path),
    ...("from" in operation && typeof operation.from === "string" && { from: pointer(operation.from) }),
    ...("value" in operation && { value: fill.json(operation.value) }),
  }));
}

export const state: StepKind<z.output<typeof StateStep>> = {
  name: "state",
  description: "`STATE_SNAPSHOT`: replaces the shared state.",
  schema: StateStep,
  isAlwaysLegal: true,
  *play(step, context) {
    context.values.state = context.fill.json(step.state);
    context.patchedState = undefined;
    yield { type: "STATE_SNAPSHOT", snapshot: context.values.state };
  },
};

function applyToState(delta: JsonPatch, context: StepContext): void {
  context.patchedState ??= new PatchedValue(context.values.state);
  const error = context.patchedState.apply(delta);
  context.values.state = context.patchedState.value;
  if (error === undefined) return;
  context.warn(
    `A patch does not apply to the state: ${shorten(error)}. Send a "state" step first, or correct its path.`,
  );
}

export const patch: StepKind<z.output<typeof PatchStep>> = {
  name: "patch",
  description: "`STATE_DELTA`: changes the shared state with a list of JSON Patch operations.",
  schema: PatchStep,
  *play(step, context) {
    const delta = fillPatch(step.patch, context.fill);
    applyToState(delta, context);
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
  *play({ activity: name, content = {}, patch }, context) {
    const activityType = context.fill.text(name);
    if (patch) {
      // With no such activity the id stays empty, which the check at load reports.
      const { messageId = "", owner } = context.activities.get(activityType) ?? {};
      const filled = fillPatch(patch, context.fill);
      yield { type: "ACTIVITY_DELTA", messageId, activityType, patch: filled, subagentRunId: owner };
      return;
    }
    const messageId = context.newId("msg");
    context.activities.set(activityType, { messageId, owner: context.subagents.at(-1) });
    context.messageId = undefined;
    yield { type: "ACTIVITY_SNAPSHOT", messageId, activityType, content: context.fill.json(content) };
  },
};
