import { randomUUID } from "node:crypto";
import {
  type McpHandlerRequestOptions,
  type Server,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import { clearTimeout, setTimeout } from "../../node/clock.js";

export interface SessionLimits {
  /** How long a session lasts with no request and no open stream. Default: 30 minutes. */
  idleMs?: number;
  /** Past this many, the session that was used longest ago ends. Default: 1,000. */
  maxSessions?: number;
}

interface Session {
  transport: Transport;
  expiry: NodeJS.Timeout;
  listening: boolean;
}

/** The `Mcp-Session-Id` sessions of clients from before revision 2026-07-28. */
export class Sessions {
  /** In order of last use. */
  readonly #open = new Map<string, Session>();
  readonly #serverFor: (request: Request) => Server;
  readonly #idleMs: number;
  readonly #maxSessions: number;

  constructor(serverFor: (request: Request) => Server, { idleMs = 30 * 60_000, maxSessions = 1000 }: SessionLimits) {
    this.#serverFor = serverFor;
    this.#idleMs = idleMs;
    this.#maxSessions = maxSessions;
  }

  get size(): number {
    return this.#open.size;
  }

  async fetch(request: Request, options?: McpHandlerRequestOptions): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (!id) return this.#begin(request, options);
    const session = this.#open.get(id);
    if (!session) {
      const error = { code: -32001, message: "Session not found. It has ended or expired: send initialize again." };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 404 });
    }
    this.#open.delete(id);
    this.#open.set(id, session);
    session.expiry.refresh();
    const response = await session.transport.handleRequest(request, options);
    return request.method === "GET" && response.ok ? listen(session, response, request.signal) : response;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ transport }) => transport.close()));
  }

  /** The transport refuses anything but `initialize`, and is then dropped. */
  async #begin(request: Request, options?: McpHandlerRequestOptions): Promise<Response> {
    const server = this.#serverFor(request);
    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        const expire = (): void => void (session.listening || transport.close());
        const session: Session = { transport, listening: false, expiry: setTimeout(expire, this.#idleMs).unref() };
        server.onclose = () => {
          clearTimeout(session.expiry);
          this.#open.delete(id);
        };
        this.#open.set(id, session);
        const [oldest] = this.#open.values();
        if (this.#open.size > this.#maxSessions) void oldest?.transport.close();
      },
    });
    await server.connect(transport);
    return transport.handleRequest(request, options);
  }
}

/** A session is not idle while its GET stream is open. The pipe tells the transport at once when the client leaves. */
function listen(session: Session, response: Response, signal: AbortSignal): Response {
  // Node holds the headers back until the first byte of the body.
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (stream) => stream.enqueue(new TextEncoder().encode(": open\n\n")),
  });
  const ended = (): void => {
    session.listening = false;
    session.expiry.refresh();
  };
  session.listening = true;
  response.body?.pipeTo(writable, { signal }).then(ended, ended);
  return new Response(readable, response);
}
