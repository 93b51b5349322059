import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Setting } from "../../../core/credentials/find.js";
import { show } from "../../../core/text/messages.js";
import type { Address } from "../../../node/address.js";

export interface Program {
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
}

export interface ServerSettings {
  /** A server set by environment variables has no name, and matches any that a step gives. */
  name?: string;
  place: Address | Program;
  /** In milliseconds, for each request. */
  timeout?: number;
  /** Further attempts to connect. */
  retries?: number;
  /** What must not be quoted. */
  private: Setting[];
}

/** `said` gets each line of a program's standard error. */
export function createTransport(place: Address | Program, said: (line: string) => void): Transport {
  if ("url" in place) return new StreamableHTTPClientTransport(place.url, { requestInit: { headers: place.headers } });
  // Without this check, Node would report a missing folder as a missing command.
  if (place.cwd && !statSync(place.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`its "cwd", ${show(place.cwd)}, is not a folder`);
  }
  const transport = new StdioClientTransport({ ...place, stderr: "pipe" });
  if (transport.stderr instanceof Readable) createInterface({ input: transport.stderr }).on("line", said);
  return transport;
}

/** Ends the session, or the program. The SDK closes a program's input first, then signals, then kills. */
export async function closeTransport(transport: Transport): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) {
    const patience = setTimeout(() => void transport.close(), 1000);
    await transport.terminateSession().catch(() => {});
    clearTimeout(patience);
  }
  await transport.close();
}
