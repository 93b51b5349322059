import type { CallToolResult } from "@modelcontextprotocol/server";

/** What a call of an MCP tool gave. */
export interface ToolOutcome {
  result: CallToolResult;
  /** For a tool that opens an MCP App: the app's address, and the server that has it. */
  app?: { resourceUri: string; serverId: string };
}

/** The fixtures, ready to be called. `origin` is where their own pages are served, if anywhere. */
export interface FixtureTools {
  call(name: string, args: unknown, origin: string | undefined): ToolOutcome;
  /** The result for a frontend's `__proxiedMCPRequest`. */
  proxied(request: unknown, origin: string | undefined): unknown;
}

/** What steps reach outside the engine for. Each loads on first use. */
export interface Services {
  fixtures(): Promise<FixtureTools>;
}
