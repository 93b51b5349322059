import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, Server } from "@modelcontextprotocol/server";
import { callFixture, fixtureAt, readResource } from "../../core/fixtures/call.js";
import type { CurrentFixtures, Fixture } from "../../core/fixtures/read.js";
import { linksToPage } from "../../core/fixtures/resource.js";
import { listResources, listTools, unknownTool } from "../../core/fixtures/tools.js";

export interface ServerOptions {
  fixtures: CurrentFixtures;
  /** The package's version, which clients are told. */
  version: string;
}

/**
 * An MCP server over the fixtures. It is the SDK's low-level kind, which registers nothing, so that a reloaded folder
 * shows in sessions that are already open. `origin` is asked only for a fixture that links to its own page.
 */
export function fixtureServer({ fixtures, version }: ServerOptions, origin: () => Promise<string | undefined>): Server {
  const server = new Server({ name: "agui-mock", version }, { capabilities: { tools: {}, resources: {} } });
  const originFor = async (fixture?: Fixture): Promise<string | undefined> =>
    fixture && linksToPage(fixture) ? origin() : undefined;

  server.setRequestHandler("tools/list", async () => ({ tools: listTools(await fixtures()) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const current = await fixtures();
    const fixture = current.get(params.name);
    if (!fixture) throw new ProtocolError(ProtocolErrorCode.InvalidParams, unknownTool(params.name, current));
    return callFixture(fixture, params.arguments, await originFor(fixture));
  });
  server.setRequestHandler("resources/list", async () => ({ resources: listResources(await fixtures()) }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    const current = await fixtures();
    const result = readResource(current, uri, await originFor(fixtureAt(current, uri)));
    if (!result) throw new ResourceNotFoundError(uri);
    return result;
  });
  return server;
}
