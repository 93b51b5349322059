import { fitsSchema } from "../../core/arguments/index.js";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { errorOutcome, type RunServices, type ToolOutcome } from "../../core/responders/responder.js";
import type { Turn } from "../../core/routes/turn.js";
import { callServer } from "../../core/steps/mcp.js";
import { didYouMean, show } from "../../core/text/messages.js";
import type { ModelCall } from "./reply.js";

export interface ModelTool {
  /** Its name in events. */
  label: string;
  description: string | undefined;
  parameters: Record<string, unknown>;
  /** Absent for a frontend's tool. */
  call?(args: Record<string, unknown>): Promise<ToolOutcome | undefined>;
}

/** By the name that the model is told. */
export type Toolbox = Map<string, ModelTool>;

/** Endpoints allow a function fewer characters than MCP allows a tool. */
function functionName(label: string): string {
  return label.replace(/[^\w-]/g, "_").slice(0, 64);
}

/** The name that the model knows a tool by, from its name in events. */
export function nameForModel(label: string, toolbox: Toolbox): string {
  return [...toolbox].find(([, tool]) => tool.label === label)?.[0] ?? functionName(label);
}

/** A model sometimes writes the label, which it may have read in a message. */
export function toolNamed(name: string, toolbox: Toolbox): ModelTool | undefined {
  return toolbox.get(name) ?? toolbox.get(nameForModel(name, toolbox));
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
    // A frontend knows its tool only by the name that it gave.
    toolbox.set(functionName(label), tool.call ? { ...tool, label } : tool);
  };

  // The other routes cannot bring a result back.
  for (const tool of route.name === "agent" && Array.isArray(body.tools) ? body.tools : []) {
    if (!isRecord(tool) || typeof tool.name !== "string" || !tool.name) continue;
    const description = typeof tool.description === "string" ? tool.description : undefined;
    const parameters = { type: "object", properties: {}, ...(isRecord(tool.parameters) && tool.parameters) };
    add("ui", { label: tool.name, description, parameters });
  }
  const servers = await services.mcp?.();
  const fixtures = servers ? [] : (services.listFixtures?.() ?? []);
  const listed = (await servers?.tools(signal)) ?? fixtures.map((tool) => ({ server: undefined, tool }));
  for (const { server, tool } of listed) {
    const { name, description, inputSchema } = tool;
    const call = async (args: Record<string, unknown>): Promise<ToolOutcome | undefined> =>
      server === undefined
        ? (await services.fixtures()).call(name, args, origin)
        : callServer({ kind: "tool", name, args, server }, services);
    add(server ?? "fixture", { label: name, description, parameters: { properties: {}, ...inputSchema }, call });
  }
  return toolbox;
}

/** What a call of the model's gives: an error that it can learn from, a result, or nothing for the frontend's tool. */
export async function runCall(
  { name, json }: ModelCall,
  toolbox: Toolbox,
  services: RunServices,
): Promise<ToolOutcome | undefined> {
  const tool = toolNamed(name, toolbox);
  if (!tool) return errorOutcome(`Unknown tool ${show(name)}.${didYouMean(name, toolbox.keys())}`);
  const args = parseOrText(json);
  if (!tool.call) {
    // AG-UI leaves the answer to the frontend, however wrong the arguments are.
    if (!fitsSchema(args, tool.parameters)) {
      services.warn(
        `The model's arguments for ${show(tool.label)} do not fit the schema that the UI declared: ${show(args)}.`,
      );
    }
    return undefined;
  }
  if (isRecord(args)) return tool.call(args);
  return errorOutcome(`Invalid arguments for ${name}: they must be a JSON object, but are ${show(args)}.`);
}
