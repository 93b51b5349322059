import {
  type CallToolResult,
  type ContentBlock,
  ProtocolError,
  ProtocolErrorCode,
  type Tool,
  UriTemplate,
} from "@modelcontextprotocol/client";
import { isRecord } from "../../../core/data/json.js";
import type { McpRequest } from "../../../core/responders/responder.js";
import type { Request } from "./connection.js";

/** A tool, resource or prompt that a server lists. */
export interface Offer {
  kind: McpRequest["kind"];
  /** For a resource, its URI or its URI template. */
  name: string;
  description?: string;
  tool?: Tool;
}

/** Servers with resources often lack the method that lists templates, or the other one. */
function noneIfUnknown(error: unknown): undefined {
  if (error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound) return undefined;
  throw error;
}

/** Asks for everything of one kind. The SDK follows the pages. */
export function listing(kind: Offer["kind"]): Request<Offer[]> {
  return async (client, options) => {
    if (kind === "tool") {
      const { tools } = await client.listTools(undefined, options);
      return tools.map((tool) => ({ kind, name: tool.name, description: tool.description, tool }));
    }
    if (kind === "prompt") {
      const { prompts } = await client.listPrompts(undefined, options);
      return prompts.map(({ name, description }) => ({ kind, name, description }));
    }
    const plain = await client.listResources(undefined, options).catch(noneIfUnknown);
    const templates = await client.listResourceTemplates(undefined, options).catch(noneIfUnknown);
    return [...(plain?.resources ?? []), ...(templates?.resourceTemplates ?? [])].map((resource) => ({
      kind,
      name: "uri" in resource ? resource.uri : resource.uriTemplate,
      description: resource.description ?? resource.name,
    }));
  };
}

export function covers({ kind, name }: Offer, wanted: string): boolean {
  try {
    return name === wanted || (kind === "resource" && new UriTemplate(name).match(wanted) !== null);
  } catch {
    return false;
  }
}

function uiOf(tool: Tool | undefined): Record<string, unknown> {
  return isRecord(tool?._meta?.ui) ? tool._meta.ui : {};
}

/** The address of the MCP App that a tool opens. Earlier servers have only the flat key. */
export function appOf(tool: Tool | undefined): string | undefined {
  const uri = uiOf(tool).resourceUri ?? tool?._meta?.["ui/resourceUri"];
  return typeof uri === "string" ? uri : undefined;
}

export function isVisible(tool: Tool | undefined, to: "model" | "app"): boolean {
  const { visibility } = uiOf(tool);
  return !Array.isArray(visibility) || visibility.includes(to);
}

/** A resource that is text, and no UI, becomes text, so that later steps can read it. */
function readable(part: ContentBlock): ContentBlock {
  if (part.type !== "resource" || part.resource.uri.startsWith("ui://") || !("text" in part.resource)) return part;
  return { type: "text", text: part.resource.text };
}

/** Makes the call, and gives what it brings in the shape of a tool's result. */
export function calling({ kind, name, args }: McpRequest): Request<CallToolResult> {
  return async (client, options) => {
    if (kind === "tool") return client.callTool({ name, arguments: args }, options);
    if (kind === "resource") {
      const { contents } = await client.readResource({ uri: name }, options);
      return { content: contents.map((resource) => readable({ type: "resource", resource })) };
    }
    // MCP allows a prompt only strings, and YAML makes a number of 500000.
    const texts = Object.entries(args).map(([key, value]) => [
      key,
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
    const { messages } = await client.getPrompt({ name, arguments: Object.fromEntries(texts) }, options);
    return { content: messages.map(({ content }) => readable(content)) };
  };
}
