import type * as z from "zod";
import { isRecord } from "../data/json.js";
import { fields } from "../data/validation.js";
import type { ToolOutcome } from "../responders/responder.js";
import type { Turn } from "../routes/turn.js";
import type { StepOutput } from "../stream/timing.js";
import { fingerprint } from "../text/ids.js";
import { awaited, type StepContext, type StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";
import { say } from "./text.js";
import { resultOf, sendCalls } from "./tool.js";

export const UiStep = fields({ ui: Name, args: JsonObject.optional() });

export function outcomeText(outcome: ToolOutcome): string {
  return outcome.result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** An MCP tool's result, then its UI: MCP-UI resources as custom events, and an MCP App as an activity. */
export function* sendOutcome(
  toolCallId: string,
  toolInput: unknown,
  outcome: ToolOutcome,
  context: StepContext,
): Generator<StepOutput> {
  const { result, app } = outcome;
  yield resultOf(toolCallId, outcomeText(outcome) || (result.structuredContent ?? result.content), context);
  context.values.reply = result.structuredContent ?? context.values.reply;
  for (const part of result.content) {
    if (part.type !== "resource" || !part.resource.uri.startsWith("ui://")) continue;
    yield { type: "CUSTOM", name: "mcp-ui-resource", value: { type: "resource", resource: part.resource } };
  }
  if (!app) return;
  const content = { result, ...app, serverHash: fingerprint(app.serverId), toolInput };
  yield {
    type: "ACTIVITY_SNAPSHOT",
    messageId: context.newId("msg"),
    activityType: "mcp-apps",
    replace: true,
    content,
  };
}

/** AG-UI's MCPAppsMiddleware declares its server's tools so, and calls them itself. It refuses an app that it did not open. */
function isMiddlewareTool({ body: { tools } }: Turn, name: string): boolean {
  const declared = Array.isArray(tools) ? tools.filter(isRecord) : [];
  return declared.some((tool) => tool.name === name && String(tool.description).includes("[UI Resource: "));
}

export const ui: StepKind<z.output<typeof UiStep>> = {
  name: "ui",
  description: "A fixture's tool call with `args`, its result, and its UI resource.",
  schema: UiStep,
  isAlwaysLegal: true,
  resumeLabel: () => "ui",
  *play(step, context) {
    const { services } = context;
    if (!services) return;
    const name = context.fill.text(step.ui);
    const args = context.fill.json(step.args ?? {});
    const [toolCallId = ""] = yield* sendCalls([{ tool: name, args }], step, context);
    if (isMiddlewareTool(context.turn, name)) {
      context.ending = { kind: "tools", toolCallIds: [toolCallId] };
      return;
    }
    const fixtures = yield* awaited(() => services.fixtures());
    const outcome = fixtures.call(name, args, services.origin);
    yield* sendOutcome(toolCallId, args, outcome, context);
    // Most chats hide tool results, so with no UI to show, the text goes as a message too.
    const hasUi = outcome.app || outcome.result.content.some(({ type }) => type === "resource");
    if (!hasUi) yield* say(context.deltas(outcomeText(outcome)), context);
  },
};
