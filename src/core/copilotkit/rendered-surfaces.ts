// CopilotKit's runtime draws an A2UI surface for a call of render_a2ui, and for a result that has a2ui_operations.
import { isRecord, parseOrText } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import { COPILOTKIT_CATALOG, declaredCatalog, surfaceEvent, surfaceOperations } from "../routes/surfaces.js";
import { type EventStream, timed } from "../stream/timing.js";

const RENDER_TOOL = "render_a2ui";

/** The message's id is the real runtime's, so a recording that has its snapshot already shows one surface. */
const surfaceOf = (toolCallId: string, operations: unknown[]): RunEvent =>
  surfaceEvent(`a2ui-surface-${toolCallId}`, operations);

function fromCall(toolCallId: string, args: string, declared: string | undefined): RunEvent[] {
  const given = parseOrText(args);
  if (!isRecord(given) || typeof given.surfaceId !== "string" || !Array.isArray(given.components)) return [];
  const { surfaceId, components, data } = given;
  const named = typeof given.catalogId === "string" && given.catalogId !== "basic" ? given.catalogId : undefined;
  const catalogId = declared ?? named ?? COPILOTKIT_CATALOG;
  return [surfaceOf(toolCallId, surfaceOperations({ surfaceId, catalogId, components, data }))];
}

function fromResult(toolCallId: string, content: unknown): RunEvent[] {
  const result = typeof content === "string" && content.includes("a2ui_operations") ? parseOrText(content) : undefined;
  return isRecord(result) && Array.isArray(result.a2ui_operations)
    ? [surfaceOf(toolCallId, result.a2ui_operations)]
    : [];
}

export async function* withSurfaces(events: EventStream, body: Record<string, unknown>): EventStream {
  /** The arguments so far of each call of the tool that has no result. */
  const open = new Map<string, string>();
  const drawn = (id: string): RunEvent[] => fromCall(id, open.get(id) ?? "", declaredCatalog(body));

  function around(event: RunEvent): RunEvent[] {
    const id = ("toolCallId" in event && event.toolCallId) || "";
    if ("toolCallName" in event && event.toolCallName === RENDER_TOOL && !open.has(id)) open.set(id, "");
    if (open.has(id) && "delta" in event) open.set(id, `${open.get(id)}${event.delta ?? ""}`);
    if (event.type === "TOOL_CALL_RESULT") {
      const own = drawn(id);
      open.delete(id);
      return [event, ...(own.length > 0 ? own : fromResult(id, event.content))];
    }
    if (event.type !== "RUN_FINISHED" || open.size === 0) return [event];
    // The runtime answers such a call itself, so the frontend has nothing left to answer.
    const answers = [...open.keys()].flatMap((toolCallId): RunEvent[] => [
      ...drawn(toolCallId),
      { type: "TOOL_CALL_RESULT", messageId: `result-${toolCallId}`, toolCallId, content: '{"status":"rendered"}' },
    ]);
    const { outcome } = event;
    if (outcome?.type !== "success") return [...answers, event];
    const pendingToolCallIds = outcome.pendingToolCallIds?.filter((one) => !open.has(one));
    return [
      ...answers,
      { ...event, outcome: pendingToolCallIds?.length ? { ...outcome, pendingToolCallIds } : { type: "success" } },
    ];
  }

  for await (const batch of events) {
    yield batch.aside
      ? batch
      : batch.flatMap((item) => around(item.event).map((event) => (event === item.event ? item : timed(event))));
  }
}
