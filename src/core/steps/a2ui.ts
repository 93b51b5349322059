import * as z from "zod";
import { SURFACE } from "../conversation/resume-ids.js";
import { isRecord } from "../data/json.js";
import { fields } from "../data/validation.js";
import { COPILOTKIT_CATALOG, declaredCatalog, surfaceEvent, surfaceOperations } from "../routes/surfaces.js";
import { fingerprint } from "../text/ids.js";
import type { StepContext, StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";

const BASIC_CATALOG = "https://a2ui.org/specification/v0_9/catalogs/basic/catalog.json";

export const A2uiStep = fields({
  a2ui: z
    .array(z.looseObject({ id: Name, component: Name }), "a list of components")
    .refine((components) => components.some(({ id }) => id === "root"), 'a list with a component whose id is "root"'),
  data: z.union([JsonObject, z.string().regex(/^\{\{.+\}\}$/)], "an object").optional(),
  catalogId: Name.optional(),
  surface: Name.optional(),
});

/** A `functionCall` action stays in the browser, so no request would ever answer it. */
function sendsAction({ a2ui: components }: z.output<typeof A2uiStep>): boolean {
  return components.some(({ action }) => action != null && !(isRecord(action) && "functionCall" in action));
}

/** A renderer refuses any id but its own for the basic catalog, and CopilotKit's differs from A2UI's. */
function catalogFor({ turn }: StepContext): string {
  const isOnRuntime = turn.route.name === "agent" && turn.params.agentId !== undefined;
  return declaredCatalog(turn.body) ?? (isOnRuntime ? COPILOTKIT_CATALOG : BASIC_CATALOG);
}

/** A named surface has one message in its thread, which each step of that name replaces. */
function idsOf(step: z.output<typeof A2uiStep>, context: StepContext): { surfaceId: string; messageId: string } {
  const { turn, newId, fill } = context;
  const mark = step.surface && fingerprint(`${turn.threadId} ${fill.text(step.surface)}`);
  const clicked = turn.continuation?.ids.find((id) => mark && id.includes(`_${mark}_`));
  const plainId = (): string => clicked ?? (mark ? `${SURFACE}_${mark}` : newId(SURFACE));
  const surfaceId = context.isAnswerable(step) ? context.resumableId(SURFACE, step, mark) : plainId();
  return { surfaceId, messageId: mark ? `msg_${mark}` : newId("msg") };
}

export const a2ui: StepKind<z.output<typeof A2uiStep>> = {
  name: "a2ui",
  description:
    "An A2UI surface of these components, with optional `data` and `catalogId`. A later step with the same `surface` name updates it in place. If one has an `action` and steps follow, the run ends, and they answer the user's action.",
  schema: A2uiStep,
  isAlwaysLegal: true,
  waitsForUser: true,
  resumeLabel: (step, isFollowed) => (isFollowed && sendsAction(step) ? "a2ui" : undefined),
  *play(step, context) {
    const { fill } = context;
    const { surfaceId, messageId } = idsOf(step, context);
    const catalogId = fill.strings(step.catalogId) ?? catalogFor(context);
    const surface = { surfaceId, catalogId, components: fill.strings(step.a2ui), data: fill.json(step.data) };
    context.messageId = undefined;
    yield surfaceEvent(messageId, surfaceOperations(surface));
    if (context.isAnswerable(step)) context.ending = { kind: "user" };
  },
};
