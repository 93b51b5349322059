import {
  type CallToolResult,
  Client,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";

export type Era = "modern" | "legacy";

export async function connect(target: string | Transport, era: Era = "modern"): Promise<Client> {
  const options = era === "modern" ? { versionNegotiation: { mode: "auto" as const } } : {};
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  await client.connect(
    typeof target === "string" ? new StreamableHTTPClientTransport(new URL("/mcp", target)) : target,
  );
  return client;
}

export function textOf({ content }: CallToolResult): string {
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export function resourceOf({ content }: CallToolResult): {
  uri: string;
  mimeType?: string;
  text?: string;
  blob?: string;
} {
  const part = content.find((candidate) => candidate.type === "resource");
  if (!part) throw new Error(`No resource in ${JSON.stringify(content)}`);
  return part.resource;
}

/** The address at which an app's result says that it opens. */
export function linkOf(result: CallToolResult): string {
  return /Open in a browser: (\S+)/.exec(textOf(result))?.[1] ?? "no link";
}
