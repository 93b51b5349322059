// TanStack AI's client needs more than AG-UI says. Only its own requests get these additions.
import type { Interrupt } from "@ag-ui/core";
import { callApprovedBy } from "../conversation/resume-ids.js";
import { isRecord, parseOrText } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import { answerAppRequest, type RunServices } from "../responders/responder.js";
import { declaredTools, type Turn } from "../routes/turn.js";
import { type EventStream, type TimedEvent, timed } from "../stream/timing.js";

/** Only TanStack's client sends `X-Run-Id`. Its older versions send a message's text as `parts`. */
export function isTanStack({ request, runId, isAgUi0, messages }: Turn): boolean {
  return isAgUi0 && (request.headers["x-run-id"] === runId || messages.some((message) => "parts" in message));
}

interface Call {
  toolCallId: string;
  toolName: string;
  args: string;
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson)}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)}}`;
}

async function hashOf(schema: unknown): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(String(sortedJson(schema))));
  return `sha256:${Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** The client shows its approval UI only if these hashes are those of its own tool, when it has one. */
async function asApproval({ toolCallId, toolName, args }: Call, turn: Turn): Promise<[object, Partial<Interrupt>]> {
  const inputSchema = declaredTools(turn).find(({ name }) => name === toolName)?.parameters;
  const decision = (approved: boolean): object => ({
    type: "object",
    properties: {
      approved: { const: approved },
      ...(approved && isRecord(inputSchema) && { editedArgs: inputSchema }),
    },
    required: ["approved"],
    additionalProperties: false,
  });
  const input = parseOrText(args);
  const binding = {
    ...{ kind: "tool-approval", toolName, toolCallId, originalArgs: input },
    inputSchemaHash: await hashOf(inputSchema),
    approvalSchemaHash: await hashOf({ approve: null, reject: null }),
  };
  const responseSchema = { oneOf: [decision(true), decision(false)] };
  return [binding, { responseSchema, metadata: { kind: "approval", toolName, input } }];
}

/** The client shows any interrupt, but can resolve only one that is bound to its run. */
async function bound(given: Interrupt, call: Call | undefined, turn: Turn): Promise<Interrupt> {
  const isApproval = call !== undefined && callApprovedBy(given.id) === call.toolCallId;
  const [ofKind, changes] = isApproval ? await asApproval(call, turn) : [{ kind: "generic" }, {}];
  const interrupt = { ...given, ...changes };
  const { id: interruptId, responseSchema, metadata } = interrupt;
  const responseSchemaHash = responseSchema && (await hashOf(responseSchema));
  const binding = { v: 1, ...ofKind, interruptId, interruptedRunId: turn.runId, generation: 0, responseSchemaHash };
  return { ...interrupt, metadata: { "tanstack:interruptBinding": binding, ...metadata } };
}

/** The UI resources that an event shows. The client cannot ask for an MCP App's page, so that is read for it. */
async function resourcesIn(event: RunEvent, services: RunServices): Promise<object[]> {
  if (event.type === "CUSTOM" && event.name === "mcp-ui-resource") return [{ resource: event.value?.resource }];
  if (event.type !== "ACTIVITY_SNAPSHOT" || event.activityType !== "mcp-apps") return [];
  const { serverId, serverHash, resourceUri: uri } = event.content;
  const read = await answerAppRequest({ serverId, serverHash, method: "resources/read", params: { uri } }, services);
  return isRecord(read) && Array.isArray(read.contents)
    ? read.contents.map((resource) => ({ resource, serverId }))
    : [];
}

export async function* forTanStack(events: EventStream, turn: Turn, services: RunServices): EventStream {
  let call: Call | undefined;
  for await (const batch of events) {
    const sent: TimedEvent[] = [];
    for (const item of batch) {
      let { event } = item;
      if (event.type === "TOOL_CALL_START")
        call = { toolCallId: event.toolCallId, toolName: event.toolCallName, args: "" };
      if (event.type === "TOOL_CALL_ARGS" && event.toolCallId === call?.toolCallId) call.args += event.delta;
      if (event.type === "RUN_FINISHED" && event.outcome?.type === "interrupt") {
        const interrupts = await Promise.all(event.outcome.interrupts.map((one) => bound(one, call, turn)));
        event = { ...event, outcome: { ...event.outcome, interrupts } };
      }
      sent.push({ ...item, event });
      for (const resource of await resourcesIn(event, services)) {
        const value = { toolCallId: call?.toolCallId, toolName: call?.toolName, ...resource };
        sent.push(timed({ type: "CUSTOM", name: "ui-resource", value }));
      }
    }
    yield sent;
  }
}
