import * as z from "zod";
import { fields } from "../data/validation.js";
import {
  errorOutcome,
  type McpOutcome,
  type McpRequest,
  type RunServices,
  type ToolOutcome,
} from "../responders/responder.js";
import { shorten } from "../text/messages.js";
import { awaited, type StepKind } from "./context.js";
import { JsonObject, Name } from "./parts.js";
import { resultOf, sendCalls } from "./tool.js";
import { outcomeText, sendOutcome } from "./ui.js";

export const McpStep = fields({
  mcp: fields({
    tool: Name.optional(),
    resource: Name.optional(),
    prompt: Name.optional(),
    args: JsonObject.optional(),
    server: Name.optional(),
    fallback: z.unknown().optional(),
  }).refine(
    ({ tool, resource, prompt, args }) => [tool, resource, prompt].filter(Boolean).length === 1 && !(resource && args),
    "one of {tool, args}, {resource} or {prompt, args}",
  ),
});

/** Calls an outside server, and tells the journal how it went. Gives nothing when a fallback must stand in. */
export async function callServer(
  request: McpRequest,
  services: RunServices,
  hasFallback = false,
): Promise<ToolOutcome | undefined> {
  const began = performance.now();
  const { kind, name } = request;
  const servers = await services.mcp?.();
  const outcome: McpOutcome = (await servers?.call(request, services.signal)) ?? {
    ...errorOutcome("No MCP server is configured."),
    unavailable: true,
  };
  // A call that the client aborted is not noted as the server's failure.
  if (services.signal.aborted) return outcome;
  const status = outcome.unavailable && hasFallback ? "simulated" : outcome.result.isError ? "failed" : "ok";
  services.noteCall({
    kind,
    name: shorten(name),
    server: outcome.server,
    status,
    reason: status === "ok" ? undefined : shorten(outcomeText(outcome)),
    durationMs: Math.round(performance.now() - began),
  });
  return status === "simulated" ? undefined : outcome;
}

export const mcp: StepKind<z.output<typeof McpStep>> = {
  name: "mcp",
  description:
    "A real call to an outside MCP `server`: a `tool` or `prompt` with `args`, or a `resource`. Its result becomes `reply`; `fallback` stands in when the server is unavailable.",
  schema: McpStep,
  isAlwaysLegal: true,
  resumeLabel: () => "mcp",
  *play(step, context) {
    const { services } = context;
    if (!services) return;
    const { tool, resource, fallback } = step.mcp;
    const server = context.fill.strings(step.mcp.server);
    const kind = tool ? "tool" : resource ? "resource" : "prompt";
    const name = context.fill.text(step.mcp[kind] ?? "");
    const args = context.fill.json(step.mcp.args ?? {});
    // AG-UI has only tool calls, so a resource or a prompt is shown as a call of a made-up tool.
    const shown = {
      tool: { tool: name, args },
      resource: { tool: "read_resource", args: { uri: name } },
      prompt: { tool: "get_prompt", args: { name, arguments: args } },
    }[kind];
    const [id = ""] = yield* sendCalls([shown], step, context);
    const outcome = yield* awaited(() => callServer({ kind, name, args, server }, services, fallback !== undefined));
    if (outcome) yield* sendOutcome(id, args, outcome, context);
    else yield resultOf(id, context.fill.json(fallback), context);
  },
};
