import type { CallToolResult } from "@modelcontextprotocol/server";
import type { FixturePreview } from "../../server/console-data.js";

export interface Appearance {
  theme: "light" | "dark";
  displayMode: "inline" | "fullscreen";
}

/** What the gallery gives to the host of one frame. */
export interface HostOptions {
  preview: FixturePreview;
  frame: Window;
  appearance: Appearance;
  /** Logs a message that the host sends to the frame. */
  onSend(message: unknown): void;
  onHeight(height: number): void;
  onDisplayMode(mode: Appearance["displayMode"]): void;
  callTool(name: string, args: unknown): Promise<CallToolResult>;
}

export interface Host {
  setAppearance(appearance: Appearance): void;
  close(): void;
}

/** The MCP-UI resource in a fixture's result. */
export function resourceOf({ result }: FixturePreview): { meta: Record<string, unknown>; text?: string } {
  const [resource] = result.content.flatMap((part) => (part.type === "resource" ? [part.resource] : []));
  return { meta: resource?._meta ?? {}, text: resource && "text" in resource ? resource.text : undefined };
}
