import type { CallToolResult, Tool } from "@modelcontextprotocol/server";

/** A call to an outside MCP server. */
export interface McpCall {
  kind: "tool" | "resource" | "prompt";
  name: string;
  server?: string;
  /** `simulated` means that the step's `fallback` stood in. */
  status: "ok" | "failed" | "simulated";
  /** Why it is not ok. */
  reason?: string;
  durationMs: number;
}

/** What a call of an MCP tool gave. */
export interface ToolOutcome {
  /** @internal What has an MCP type stays out of the published types: users do not install those packages. */
  result: CallToolResult;
  /** For a tool that opens an MCP App: the app's address, and the server that has it. */
  app?: { resourceUri: string; serverId: string };
}

export function errorOutcome(text: string): ToolOutcome {
  return { result: { isError: true, content: [{ type: "text", text }] } };
}

/** The fixtures, ready to be called. `origin` is where their own pages are served, if anywhere. */
export interface FixtureTools {
  call(name: string, args: unknown, origin: string | undefined): ToolOutcome;
  /** The result for a frontend's `__proxiedMCPRequest`. */
  appRequest(request: unknown, origin: string | undefined): unknown;
}

export interface McpRequest extends Pick<McpCall, "kind" | "name" | "server"> {
  args: Record<string, unknown>;
}

/** A resource or a prompt comes in the shape of a tool's result, and so does whatever went wrong. */
export interface McpOutcome extends ToolOutcome {
  server?: string;
  /** No server answered. */
  unavailable?: boolean;
}

/** The outside MCP servers. Nothing here rejects. */
export interface McpServers {
  call(request: McpRequest, signal: AbortSignal): Promise<McpOutcome>;
  /** What a model may call, on the servers that can be reached. @internal */
  tools(signal: AbortSignal): Promise<{ server: string; tool: Tool }[]>;
  /** The result for a frontend's `__proxiedMCPRequest`, or undefined if it names none of these servers. */
  appRequest(request: unknown, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

/** What a run may use besides its request. Each part loads on first use. */
export interface Services {
  fixtures(): Promise<FixtureTools>;
  /** The fixtures as a model is told of them. Absent where there can be no model. @internal */
  listFixtures?(): Tool[];
  /** Absent when no server is configured. */
  mcp?(): Promise<McpServers>;
}

/** The services, with what belongs to one run. */
export interface RunServices extends Services {
  /** Where this mock's own pages are, if it has any and the run may depend on that. */
  origin: string | undefined;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  /** Adds a call to the run's entry in the journal. */
  noteCall(call: McpCall): void;
  /** Adds a warning to that entry. */
  warn(message: string): void;
}
