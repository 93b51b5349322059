import type { AGUIEvent } from "@ag-ui/core";

type WithLiteralType<E> = E extends { type: infer T extends string } ? Omit<E, "type"> & { type: `${T}` } : never;

/** AG-UI's own event union, with the type spelled as it is on the wire instead of as an enum member. */
export type RunEvent = WithLiteralType<AGUIEvent>;

export type EventOf<T extends RunEvent["type"]> = Extract<RunEvent, { type: T }>;

export function isTerminal(event: RunEvent | undefined): event is EventOf<"RUN_FINISHED" | "RUN_ERROR"> {
  return event?.type === "RUN_FINISHED" || event?.type === "RUN_ERROR";
}

/** The subagent that an event belongs to; undefined for the main agent. */
export function ownerOf(event: RunEvent): string | undefined {
  return "subagentRunId" in event ? (event.subagentRunId ?? undefined) : undefined;
}

/** Events about the whole run, which no subagent can own. */
export function isRunWide(event: RunEvent): boolean {
  return event.type === "RUN_STARTED" || event.type === "MESSAGES_SNAPSHOT" || isTerminal(event);
}
