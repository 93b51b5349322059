import * as z from "zod";
import { SURFACE } from "../conversation/resume-ids.js";
import { isRecord, parseOrText } from "../data/json.js";
import { fields } from "../data/validation.js";
import { SURFACE_ACTIVITY, type Turn } from "../routes/turn.js";
import type { StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";

const VERSION = "v0.9";
const BASIC_CATALOG = "https://a2ui.org/specification/v0_9/basic_catalog.json";

export const A2uiStep = fields({
  a2ui: z
    .array(z.looseObject({ id: Name, component: Name }), "a list of components")
    .refine((components) => components.some(({ id }) => id === "root"), 'a list with a component whose id is "root"'),
  data: z.union([JsonObject, z.string().regex(/^\{\{.+\}\}$/)], "an object").optional(),
  catalogId: Name.optional(),
});

/** A `functionCall` action stays in the browser, so no request would ever answer it. */
function sendsAction({ a2ui: components }: z.output<typeof A2uiStep>): boolean {
  return components.some(({ action }) => action != null && !(isRecord(action) && "functionCall" in action));
}

/** The catalog that the UI says it has. */
function declaredCatalog({ body: { context } }: Turn): string | undefined {
  const entries = Array.isArray(context) ? context.filter(isRecord) : [];
  const { value } = entries.find(({ description }) => String(description).startsWith("A2UI Component Schema")) ?? {};
  const schema = typeof value === "string" ? parseOrText(value) : value;
  return isRecord(schema) && typeof schema.catalogId === "string" ? schema.catalogId : undefined;
}

export const a2ui: StepKind<z.output<typeof A2uiStep>> = {
  name: "a2ui",
  description:
    "An A2UI surface of these components, with optional `data` and `catalogId`. If one has an `action` and steps follow, the run ends, and they answer the user's action.",
  schema: A2uiStep,
  isAlwaysLegal: true,
  waitsForUser: true,
  resumeLabel: (step, isFollowed) => (isFollowed && sendsAction(step) ? "a2ui" : undefined),
  *play(step, context) {
    const { fill, newId } = context;
    const waits = context.isAnswerable(step);
    const surfaceId = waits ? context.resumableId(SURFACE, step) : newId(SURFACE);
    const catalogId = fill.strings(step.catalogId) ?? declaredCatalog(context.turn) ?? BASIC_CATALOG;
    const operations = [
      { createSurface: { surfaceId, catalogId } },
      { updateComponents: { surfaceId, components: fill.strings(step.a2ui) } },
      ...(step.data ? [{ updateDataModel: { surfaceId, path: "/", value: fill.json(step.data) } }] : []),
    ];
    const content = { a2ui_operations: operations.map((operation) => ({ version: VERSION, ...operation })) };
    context.messageId = undefined;
    yield {
      type: "ACTIVITY_SNAPSHOT",
      messageId: newId("msg"),
      activityType: SURFACE_ACTIVITY,
      replace: true,
      content,
    };
    if (waits) context.ending = { kind: "user" };
  },
};
