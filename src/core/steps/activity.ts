import type * as z from "zod";
import { fillJson } from "../data/templates.js";
import { fields } from "../data/validation.js";
import type { StepKind } from "./context.js";
import { JsonObject, Name, Patch } from "./parts.js";
import { fillPatch } from "./state.js";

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
