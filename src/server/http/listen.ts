import { createServer, type Server } from "node:http";
import type { Express } from "express";
import { codeOf } from "../../core/text/messages.js";

export interface Listener {
  url: string;
  /** At once, even with streams open. */
  close(): Promise<void>;
}

const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT", "EPROTONOSUPPORT", "EINVAL"];
const TRIES_FOR_A_FREE_PORT = 10;

function open(app: Express, port: number, host: string): Promise<Server> {
  // Node's default of five seconds often closes a kept connection just as a client reuses it.
  const server = createServer({ keepAliveTimeout: 65_000 }, app);
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen({ port, host, backlog: 4096 }, () => resolve(server));
  });
}

async function closeAll(servers: Server[]): Promise<void> {
  const closed = servers.map((server) => new Promise((resolve) => server.close(resolve)));
  for (const server of servers) server.closeAllConnections();
  await Promise.all(closed);
}

/** Without a host it listens on both loopback addresses, because `localhost` is either, depending on who asks. */
export async function listen(app: Express, port: number, host = "localhost"): Promise<Listener> {
  const shown = ["0.0.0.0", "::"].includes(host) ? "localhost" : host.includes(":") ? `[${host}]` : host;
  for (let tries = 1; ; tries++) {
    const first = await open(app, port, host === "localhost" ? "127.0.0.1" : host);
    const address = first.address();
    const bound = typeof address === "object" && address ? address.port : port;
    const servers = [first];
    try {
      if (host === "localhost") servers.push(await open(app, bound, "::1"));
    } catch (error) {
      if (!NO_IPV6.includes(String(codeOf(error)))) {
        await closeAll(servers);
        if (port === 0 && tries < TRIES_FOR_A_FREE_PORT) continue;
        throw error;
      }
    }
    return { url: `http://${shown}:${bound}`, close: () => closeAll(servers) };
  }
}
