// TanStack AI's client needs more than AG-UI says. Only its own requests get these additions.
import type { Interrupt } from "@ag-ui/core";
import { isRecord } from "../data/json.js";
import { answerAppRequest, type ToolOutcome } from "../responders/responder.js";
import type { Turn } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import { fingerprint } from "../text/ids.js";
import { awaited, type StepContext } from "./context.js";

/** It alone repeats the run's id in a header. Its older versions send a message's text as `parts`. */
export function isTanStack({ request, runId, isAgUi0, messages }: Turn): boolean {
  return isAgUi0 && (request.headers["x-run-id"] === runId || messages.some((message) => "parts" in message));
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson)}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)}}`;
}

async function schemaHash(schema: object): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(sortedJson(schema)));
  return `sha256:${Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** The client shows any interrupt, but can resolve only one that is bound to its run. */
export function* boundInterrupts(interrupts: Interrupt[], { turn }: StepContext): Generator<StepOutput, Interrupt[]> {
  const bind = async (interrupt: Interrupt): Promise<Interrupt> => {
    const { id: interruptId, responseSchema, metadata } = interrupt;
    const responseSchemaHash = responseSchema && (await schemaHash(responseSchema));
    const binding = { v: 1, kind: "generic", interruptId, interruptedRunId: turn.runId, generation: 0 };
    return { ...interrupt, metadata: { "tanstack:interruptBinding": { ...binding, responseSchemaHash }, ...metadata } };
  };
  return yield* awaited(() => Promise.all(interrupts.map(bind)));
}

/** A tool's UI as the event that the client renders. It cannot ask for an MCP App's page, so that is sent too. */
export function* sendUiResources(
  call: { toolCallId: string; toolName: string },
  { result, app }: ToolOutcome,
  { services }: StepContext,
): Generator<StepOutput> {
  const resources: unknown[] = result.content.flatMap((part) =>
    part.type === "resource" && part.resource.uri.startsWith("ui://") ? [part.resource] : [],
  );
  if (app && services) {
    const { serverId, resourceUri: uri } = app;
    const request = { serverId, serverHash: fingerprint(serverId), method: "resources/read", params: { uri } };
    const read = yield* awaited(() => answerAppRequest(request, services));
    if (isRecord(read) && Array.isArray(read.contents)) resources.push(...read.contents);
  }
  for (const resource of resources) {
    yield { type: "CUSTOM", name: "ui-resource", value: { ...call, resource, serverId: app?.serverId } };
  }
}
