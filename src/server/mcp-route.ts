import cors from "cors";
import type { RequestHandler } from "express";
import type { CurrentFixtures } from "../core/fixtures/read.js";
import type { McpEndpoint } from "../features/mcp/http.js";
import { VERSION } from "../node/package.js";

export interface McpRoute {
  handlers: RequestHandler[];
  sessions(): number;
  close(): Promise<void>;
}

/** `/mcp`. The SDK takes longer to load than all the rest, so it waits for the first request. */
export function mcpRoute(fixtures: CurrentFixtures): McpRoute {
  let endpoint: McpEndpoint | undefined;
  const handle: RequestHandler = async (request, response) => {
    const { mcpEndpoint } = await import("../features/mcp/http.js");
    endpoint ??= mcpEndpoint({ fixtures, version: VERSION });
    await endpoint.handle(request, response);
  };
  return {
    handlers: [cors({ origin: true, credentials: true, exposedHeaders: ["Mcp-Session-Id"] }), handle],
    sessions: () => endpoint?.sessions ?? 0,
    close: async () => endpoint?.close(),
  };
}
