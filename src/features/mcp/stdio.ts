import { once } from "node:events";
import type { Server as HttpServer } from "node:http";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import express from "express";
import { addFixturePages } from "./pages.js";
import { fixtureServer, type ServerOptions } from "./server.js";

/** Serves the fixtures on standard input and output. Resolves when the client closes the input, leaving no handle. */
export async function serveFixturesOnStdio(options: ServerOptions): Promise<void> {
  const report = (error: Error): void => console.error(`agui-mock mcp: ${error.message}`);
  let pages: HttpServer | undefined;
  let origin: Promise<string | undefined> | undefined;

  // An app's result links to its page, so the first such result opens a loopback port.
  async function servePages(): Promise<string | undefined> {
    pages = addFixturePages(express().use(loopbackOnly), options.fixtures).listen(0, "127.0.0.1").unref();
    // Where no port can be opened, results go without the link.
    await once(pages, "listening").catch(report);
    const address = pages.address();
    return address && typeof address === "object" ? `http://127.0.0.1:${address.port}` : undefined;
  }

  const ended = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  const stdio = serveStdio(() => fixtureServer(options, () => (origin ??= servePages())), { onerror: report });
  await ended;
  await stdio.close();
  pages?.close().closeAllConnections();
}

/** Another site's name that resolves to this port must not read the user's fixtures. */
const loopbackOnly: express.RequestHandler = ({ hostname }, response, next) => {
  if (hostname === "127.0.0.1" || hostname === "localhost") next();
  else response.sendStatus(403);
};
