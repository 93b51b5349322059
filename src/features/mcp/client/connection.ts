import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ProtocolError,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
} from "@modelcontextprotocol/client";
import { hideSettings } from "../../../core/credentials/hiding.js";
import { causeOf, codeOf, show } from "../../../core/text/messages.js";
import { VERSION } from "../../../node/files.js";
import type { Log } from "../../../node/log.js";
import { closeTransport, createTransport, type ServerSettings } from "./transport.js";

const DEFAULTS = { timeout: 30_000, retries: 1 };
const RETRY_PAUSE = 250;
/** Some older programs never answer the question of which revision they speak. */
const LONGEST_PROBE = 5000;
const APPS = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };

/** No answer came. Any other error is the server's answer. */
export class Unavailable extends Error {}

export type Request<T> = (client: Client, options: RequestOptions & { cacheMode: "refresh" }) => Promise<T>;

interface Link {
  transport: Transport;
  client: Promise<Client>;
  connected: boolean;
}

/** One outside server. It connects when first asked, and again when it finds the connection gone. */
export class Connection {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly #log: Log;
  readonly #timeout: number;
  readonly #hideAll: (text: string) => string;
  readonly #hideSecrets: (text: string) => string;
  readonly #closing = new Set<Promise<void>>();
  #link: Link | undefined;
  #closed = false;
  #down = false;
  /** The most telling line of a program's standard error. */
  #complaint = "";

  constructor(settings: ServerSettings, log: Log) {
    this.name = settings.name ?? "default";
    this.settings = settings;
    this.#log = log;
    this.#timeout = settings.timeout ?? DEFAULTS.timeout;
    this.#hideAll = hideSettings(settings.private, "all");
    this.#hideSecrets = hideSettings(settings.private, "secrets");
  }

  /** Sends a request that is safe to repeat, such as a list, and reconnects if the server has restarted. */
  async look<T>(request: Request<T>, signal?: AbortSignal): Promise<T> {
    // Finding an old connection dead does not count as an attempt to connect.
    for (let attempt = this.#link?.connected ? -1 : 0; ; attempt++) {
      try {
        const result = await this.#ask(request, signal, true);
        this.#down = false;
        return result;
      } catch (error) {
        if (!(error instanceof Unavailable) || signal?.aborted || this.#closed) throw error;
        if (attempt >= (this.settings.retries ?? DEFAULTS.retries)) {
          if (!this.#down) this.#log("warn", error.message);
          this.#down = true;
          throw error;
        }
        await sleep(RETRY_PAUSE * (attempt + 1));
      }
    }
  }

  /** Sends a call once only, because a failed one may still have reached the server. */
  send<T>(request: Request<T>, signal: AbortSignal): Promise<T> {
    return this.#ask(request, signal, false);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#drop(this.#link);
    await Promise.all(this.#closing);
  }

  async #ask<T>(request: Request<T>, signal: AbortSignal | undefined, dropIfSilent: boolean): Promise<T> {
    let link: Link | undefined;
    try {
      signal?.throwIfAborted();
      link = this.#link ??= this.#connect();
      const result = await request(await link.client, { signal, timeout: this.#timeout, cacheMode: "refresh" });
      return JSON.parse(JSON.stringify(result), (_, value) =>
        typeof value === "string" ? this.#hideSecrets(value) : value,
      );
    } catch (error) {
      const refused = error instanceof ProtocolError || codeOf(error) === SdkErrorCode.InvalidResult;
      if (refused && link?.connected) throw new Error(this.#hideAll(causeOf(error)));
      if (!link?.connected || (dropIfSilent && !signal?.aborted)) this.#drop(link);
      const reason = this.#hideAll(this.#explain(error)).slice(0, 400);
      throw new Unavailable(`The MCP server ${show(this.name)} is unavailable: ${reason.replace(/\.?\s*$/, ".")}`);
    }
  }

  #connect(): Link {
    if (this.#closed) throw new Error("the mock is stopping");
    const { place } = this.settings;
    this.#complaint = "";
    const transport = createTransport(place, (line) => {
      this.#log("debug", `${this.name}: ${this.#hideAll(line)}`);
      if (line.trim() && (/Error\b.*:/.test(line) || !/Error\b.*:/.test(this.#complaint))) this.#complaint = line;
    });
    const probe = "url" in place ? {} : { timeoutMs: Math.min(this.#timeout, LONGEST_PROBE) };
    const client = new Client(
      { name: "agui-mock", version: VERSION },
      {
        capabilities: { extensions: APPS },
        versionNegotiation: { mode: "auto", probe },
        listMaxPages: 1000,
        logger: {},
      },
    );
    const link: Link = {
      transport,
      connected: false,
      client: client.connect(transport, { timeout: this.#timeout }).then(() => {
        link.connected = true;
        this.#log("debug", `${this.name}: connected, with MCP ${client.getNegotiatedProtocolVersion()}`);
        return client;
      }),
    };
    return link;
  }

  #drop(link: Link | undefined): void {
    if (!link || link !== this.#link) return;
    this.#link = undefined;
    const closing = closeTransport(link.transport).finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  #explain(error: unknown): string {
    const { place } = this.settings;
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return `no answer within the "timeout" of ${this.#timeout} ms`;
    }
    // The body is left out: an error page tends to quote the URL or the headers.
    if ("url" in place)
      return `${place.url.origin}: ${error instanceof SdkHttpError ? `HTTP ${error.status}` : causeOf(error)}`;
    if (codeOf(error) === "ENOENT") return `the command ${show(place.command)} was not found`;
    return causeOf(error) + (this.#complaint && `. It said: ${this.#complaint.trim()}`);
  }
}
