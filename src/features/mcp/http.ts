import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest, type Server } from "@modelcontextprotocol/server";
import { originOf } from "../../core/routes/http.js";
import { fixtureServer, type ServerOptions } from "./server.js";
import { type SessionLimits, Sessions } from "./sessions.js";

export interface McpEndpoint {
  /** Reads the body itself, unless a parser has left one on the request. It checks neither Host nor Origin. */
  handle(request: IncomingMessage & { body?: unknown }, response: ServerResponse): Promise<void>;
  readonly sessions: number;
  close(): Promise<void>;
}

/** POST, GET and DELETE `/mcp`: without sessions for the current revision, and with them for earlier ones. */
export function mcpEndpoint(options: ServerOptions & SessionLimits): McpEndpoint {
  // Links use the address by which the client reached the mock, which may not be the one it listens on.
  const serverFor = (request?: Request): Server =>
    fixtureServer(options, async () => request && originOf(Object.fromEntries(request.headers)));
  const current = createMcpHandler(({ requestInfo }) => serverFor(requestInfo), { legacy: "reject" });
  const sessions = new Sessions(serverFor, options);
  const serve = toNodeHandler({
    fetch: async (request, extra) =>
      ((await isLegacyRequest(request, extra?.parsedBody)) ? sessions : current).fetch(request, extra),
  });
  return {
    handle: (request, response) => serve(request, response, request.body),
    get sessions() {
      return sessions.size;
    },
    async close() {
      await Promise.all([current.close(), sessions.close()]);
    },
  };
}
