import { isRecord } from "../../../core/data/json.js";
import { FIXTURE_SERVER_ID } from "../../../core/fixtures/tools.js";
import { show } from "../../../core/text/messages.js";
import type { Connection } from "./connection.js";
import { calling, isVisible, listing } from "./offers.js";

/** What a frontend calls the server when it passes on an app's request. It must not be the fixtures' id. */
export function serverIdOf({ name }: Connection): string {
  return name === FIXTURE_SERVER_ID ? `${name} (outside)` : name;
}

/** Passes an MCP App's request to its server. Throws what went wrong. */
export async function forwardAppRequest(
  server: Connection,
  { method, params }: Record<string, unknown>,
  signal: AbortSignal,
): Promise<unknown> {
  const { name, uri, arguments: args } = isRecord(params) ? params : {};
  if (method === "notifications/message") return { success: true };
  if (method !== "ping" && method !== "resources/read" && method !== "tools/call") {
    throw new Error(`Unknown method ${show(method)}. Use tools/call, resources/read, notifications/message or ping.`);
  }
  // This is the ping too, which the current revision of MCP no longer has.
  const offers = await server.look(listing("tool"), signal);
  if (method === "ping") return {};
  if (method === "resources/read") {
    if (typeof uri !== "string") throw new Error(`params.uri must be a resource's URI, but is ${show(uri)}.`);
    return server.send((client, options) => client.readResource({ uri }, options), signal);
  }
  if (typeof name !== "string") throw new Error(`params.name must be a tool's name, but is ${show(name)}.`);
  if (!isVisible(offers.find((offer) => offer.name === name)?.tool, "app")) {
    throw new Error(`The tool ${show(name)} is not for apps: its _meta.ui.visibility lacks "app".`);
  }
  return server.send(calling({ kind: "tool", name, args: isRecord(args) ? args : {} }), signal);
}
