import * as z from "zod";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { describeIssue } from "../../core/data/validation.js";
import { errorOutcome, type RunServices, type ToolOutcome } from "../../core/responders/responder.js";
import type { Turn } from "../../core/routes/turn.js";
import { callServer } from "../../core/steps/mcp.js";
import { didYouMean, show } from "../../core/text/messages.js";
import type { ModelCall } from "./reply.js";

export interface ModelTool {
  /** Its name in events. */
  label: string;
  description: unknown;
  parameters: Record<string, unknown>;
  /** Gives nothing when the call is left to the frontend. */
  call(args: Record<string, unknown>): Promise<ToolOutcome | undefined>;
}

/** By the name that the model is told. */
export type Toolbox = Map<string, ModelTool>;

/** Endpoints allow a function fewer characters than MCP allows a tool. */
export function functionName(label: string): string {
  return label.replace(/[^\w-]/g, "_").slice(0, 64);
}

/** The frontend would run its tool with whatever it is given, so a call that does not fit goes back to the model. */
function argumentError(label: string, parameters: Record<string, unknown>, args: unknown): ToolOutcome | undefined {
  let issues: z.core.$ZodIssue[] | undefined;
  try {
    const schema = z.fromJSONSchema(parameters, { registry: z.registry() });
    issues = schema.safeParse(args, { reportInput: true }).error?.issues;
  } catch {
    // A schema that zod cannot read is left to the frontend.
  }
  return issues && errorOutcome(`Invalid arguments for ${label}: ${issues.map((one) => describeIssue(one)).join(" ")}`);
}

/** The frontend's tools, then the outside servers' or else the fixtures. */
export async function openToolbox({ body, route }: Turn, services: RunServices): Promise<Toolbox> {
  const { origin, signal } = services;
  const toolbox: Toolbox = new Map();
  const add = (owner: string, tool: ModelTool): void => {
    let { label } = tool;
    for (let count = 1; toolbox.has(functionName(label)); count++) {
      label = `${count > 1 ? count : ""}${owner}_${tool.label}`;
    }
    toolbox.set(functionName(label), { ...tool, label });
  };

  // The other routes cannot bring a result back.
  for (const tool of route.name === "agent" && Array.isArray(body.tools) ? body.tools : []) {
    if (!isRecord(tool) || typeof tool.name !== "string" || !tool.name) continue;
    const { name: label, description } = tool;
    const parameters = { type: "object", properties: {}, ...(isRecord(tool.parameters) && tool.parameters) };
    add("ui", { label, description, parameters, call: async (args) => argumentError(label, parameters, args) });
  }
  const servers = await services.mcp?.();
  const fixtures = servers ? [] : (services.listFixtures?.() ?? []);
  const listed = (await servers?.tools(signal)) ?? fixtures.map((tool) => ({ server: undefined, tool }));
  for (const { server, tool } of listed) {
    const { name, description, inputSchema } = tool;
    const call: ModelTool["call"] = async (args) =>
      server === undefined
        ? (await services.fixtures()).call(name, args, origin)
        : callServer({ kind: "tool", name, args, server }, services);
    add(server ?? "fixture", { label: name, description, parameters: { properties: {}, ...inputSchema }, call });
  }
  return toolbox;
}

/** What a call of the model's gives: an error that it can learn from, a result, or nothing for the frontend's tool. */
export async function runCall({ name, json }: ModelCall, toolbox: Toolbox): Promise<ToolOutcome | undefined> {
  const tool = toolbox.get(name);
  if (!tool) return errorOutcome(`Unknown tool ${show(name)}.${didYouMean(name, toolbox.keys())}`);
  const args = parseOrText(json);
  if (isRecord(args)) return tool.call(args);
  return errorOutcome(`Invalid arguments for ${name}: they must be a JSON object, but are ${show(args)}.`);
}
