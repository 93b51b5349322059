// An A2UI surface as AG-UI carries it.
import { isRecord, parseOrText } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import { SURFACE_ACTIVITY } from "./turn.js";

export const COPILOTKIT_CATALOG = "https://a2ui.org/specification/v0_9/basic_catalog.json";

export interface Surface {
  surfaceId: string;
  catalogId: string;
  components: unknown;
  data: unknown;
}

/** The catalog that a CopilotKit app says it has, in the request's context. */
export function declaredCatalog({ context }: Record<string, unknown>): string | undefined {
  const entries = Array.isArray(context) ? context.filter(isRecord) : [];
  const about = entries.filter(({ description }) => String(description).startsWith("A2UI "));
  const { value } = about.find(({ description }) => String(description).startsWith("A2UI Component Schema")) ?? {};
  const schema = typeof value === "string" ? parseOrText(value) : value;
  if (isRecord(schema) && typeof schema.catalogId === "string") return schema.catalogId;
  return about.length > 0 ? COPILOTKIT_CATALOG : undefined;
}

export function surfaceOperations({ surfaceId, catalogId, components, data }: Surface): object[] {
  return [
    { createSurface: { surfaceId, catalogId } },
    { updateComponents: { surfaceId, components } },
    ...(data ? [{ updateDataModel: { surfaceId, path: "/", value: data } }] : []),
  ].map((operation) => ({ version: "v0.9", ...operation }));
}

export function surfaceEvent(messageId: string, operations: unknown[]): RunEvent {
  const content = { a2ui_operations: operations };
  return { type: "ACTIVITY_SNAPSHOT", messageId, activityType: SURFACE_ACTIVITY, replace: true, content };
}
