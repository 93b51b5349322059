import type { CallToolResult } from "@modelcontextprotocol/server";
import type { FixturePreview } from "../../server/console-data.js";

export interface Look {
  theme: "light" | "dark";
  displayMode: "inline" | "fullscreen";
}

/** What the gallery gives to the host of one frame. */
export interface Hosting {
  preview: FixturePreview;
  frame: Window;
  look: Look;
  /** Logs a message for the frame. Those from it are logged already. */
  onSend(message: unknown): void;
  onHeight(height: number): void;
  onDisplayMode(mode: Look["displayMode"]): void;
  callTool(name: string, args: unknown): Promise<CallToolResult>;
}

export interface Host {
  setLook(look: Look): void;
  close(): void;
}

/** The MCP-UI resource in a fixture's result. */
export function resourceOf({ result }: FixturePreview): { meta: Record<string, unknown>; text?: string } {
  const [resource] = result.content.flatMap((part) => (part.type === "resource" ? [part.resource] : []));
  return { meta: resource?._meta ?? {}, text: resource && "text" in resource ? resource.text : undefined };
}
