import { createServer, type Server } from "node:http";
import type { Express } from "express";
import { HttpError } from "../../core/routes/http.js";
import { codeOf } from "../../core/text/messages.js";

export interface Listener {
  url: string;
  /** At once, even with streams open. */
  close(): Promise<void>;
}

const NO_IPV6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT", "EPROTONOSUPPORT", "EINVAL"];
const TRIES_FOR_A_FREE_PORT = 10;

/** Node's own limit is 16 KB, which the cookies that `localhost` collects from other apps can pass. */
const MOST_HEADER_BYTES = 256 * 1024;
const TOO_MANY_HEADERS = new HttpError(
  431,
  "headers_too_large",
  "The headers are too large: the limit is 256 KB. Clear this host's cookies.",
);
const HEAD = "Content-Type: application/json\r\nAccess-Control-Allow-Origin: *\r\nConnection: close\r\n\r\n";

function open(app: Express, port: number, host: string, warn: (message: string) => void): Promise<Server> {
  // Node's default of five seconds often closes a kept connection just as a client reuses it.
  const server = createServer({ keepAliveTimeout: 65_000, maxHeaderSize: MOST_HEADER_BYTES }, app);
  server.on("clientError", (error, socket) => {
    const isTooLarge = codeOf(error) === "HPE_HEADER_OVERFLOW";
    if (isTooLarge) warn(`Refused with 431: ${TOO_MANY_HEADERS.message}`);
    const reply = isTooLarge
      ? `431 Request Header Fields Too Large\r\n${HEAD}${TOO_MANY_HEADERS.reply.body}`
      : `400 Bad Request\r\n${HEAD}`;
    if (socket.writable && codeOf(error)?.startsWith("HPE_")) socket.end(`HTTP/1.1 ${reply}`);
    else socket.destroy();
  });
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
export async function listen(app: Express, port: number, host = "localhost", warn = console.warn): Promise<Listener> {
  const shown = ["0.0.0.0", "::"].includes(host) ? "localhost" : host.includes(":") ? `[${host}]` : host;
  for (let tries = 1; ; tries++) {
    const first = await open(app, port, host === "localhost" ? "127.0.0.1" : host, warn);
    const address = first.address();
    const bound = typeof address === "object" && address ? address.port : port;
    const servers = [first];
    try {
      if (host === "localhost") servers.push(await open(app, bound, "::1", warn));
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
