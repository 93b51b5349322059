import type { Tool } from "@modelcontextprotocol/client";
import { isRecord } from "../../../core/data/json.js";
import { FIXTURE_SERVER_ID } from "../../../core/fixtures/tools.js";
import { errorOutcome, type McpOutcome, type McpRequest, type McpServers } from "../../../core/responders/responder.js";
import { fingerprint } from "../../../core/text/ids.js";
import { didYouMean, reasonOf, show } from "../../../core/text/messages.js";
import type { Log } from "../../../node/log.js";
import { Connection, Unavailable } from "./connection.js";
import { appOf, calling, covers, isVisible, listing, type Offer } from "./offers.js";
import type { ServerSettings } from "./transport.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** All the outside servers, from the first use of any until the mock stops. */
export class Servers implements McpServers {
  readonly #all: Connection[];
  readonly #log: Log;

  constructor(settings: ServerSettings[], log: Log) {
    this.#all = settings.map((one) => new Connection(one, log));
    this.#log = log;
    for (const signal of SIGNALS) process.prependOnceListener(signal, this.#onSignal);
  }

  async call(request: McpRequest, signal: AbortSignal): Promise<McpOutcome> {
    let server = request.server ?? (this.#all.length === 1 ? this.#all[0]?.name : undefined);
    try {
      const { connection, offer } = await this.#find(request, signal);
      server = connection.name;
      const result = await connection.send(calling(request), signal);
      const resourceUri = result.isError ? undefined : appOf(offer?.tool);
      return { server, result, app: resourceUri ? { resourceUri, serverId: serverIdOf(connection) } : undefined };
    } catch (error) {
      return { server, ...errorOutcome(reasonOf(error)), unavailable: error instanceof Unavailable };
    }
  }

  async tools(signal: AbortSignal): Promise<{ server: string; tool: Tool }[]> {
    const inventories = await this.inventories(["tool"], signal);
    return inventories.flatMap(({ server, offers = [] }) =>
      offers.flatMap(({ tool }) => (tool && isVisible(tool, "model") ? [{ server, tool }] : [])),
    );
  }

  async appRequest(request: unknown, signal: AbortSignal): Promise<unknown> {
    if (!isRecord(request)) return undefined;
    const server =
      this.#all.find((one) => serverIdOf(one) === request.serverId) ??
      this.#all.find((one) => fingerprint(serverIdOf(one)) === request.serverHash);
    return server && forwardAppRequest(server, request, signal).catch((error: unknown) => ({ error: reasonOf(error) }));
  }

  /** What each server offers. One that cannot say has no `offers`, and the log has the reason. */
  inventories(
    kinds: Offer["kind"][] = ["tool", "resource", "prompt"],
    signal?: AbortSignal,
  ): Promise<{ server: string; offers?: Offer[] }[]> {
    return Promise.all(
      this.#all.map(async (connection) => {
        const server = connection.name;
        try {
          const offers: Offer[] = [];
          for (const kind of kinds) offers.push(...(await connection.look(listing(kind), signal)));
          return { server, offers };
        } catch (error) {
          if (!(error instanceof Unavailable)) this.#log("warn", `The MCP server ${show(server)}: ${reasonOf(error)}`);
          return { server };
        }
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((connection) => connection.close()));
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }

  /** A signal that nothing else handles would end the mock at once, and leave its children running. */
  readonly #onSignal = async (signal: NodeJS.Signals): Promise<void> => {
    if (process.listenerCount(signal) > 0) return;
    await this.close();
    process.kill(process.pid, signal);
  };

  /** The named server, or the only one, or else the first that lists what is wanted. */
  async #find(
    { kind, name, server }: McpRequest,
    signal: AbortSignal,
  ): Promise<{ connection: Connection; offer?: Offer }> {
    const candidates = this.#all.filter(({ settings }) => !server || (settings.name ?? server) === server);
    if (candidates.length === 0) {
      const names = this.#all.map((connection) => show(connection.name)).join(", ");
      throw new Unavailable(`No enabled MCP server is named ${show(server)}. The servers are: ${names}.`);
    }
    const others = new Set<string>();
    const failures: unknown[] = [];
    for (const connection of candidates) {
      try {
        const offers = await connection.look(listing(kind), signal);
        const offer = offers.find((one) => covers(one, name));
        // A server need not list all that it has.
        if (offer || candidates.length === 1) return { connection, offer };
        for (const one of offers) others.add(one.name);
      } catch (error) {
        failures.push(error);
      }
    }
    const hint = didYouMean(name, others) || ' If one has it without listing it, name that one in "server".';
    throw failures[0] ?? new Error(`No MCP server lists the ${kind} ${show(name)}.${hint}`);
  }
}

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
  // Listing the tools also serves as the ping, which the current revision of MCP no longer has.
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
