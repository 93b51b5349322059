import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import express from "express";
import { build } from "rolldown";
import { readFixtures } from "../../src/core/fixtures/library.js";
import { mcpEndpoint } from "../../src/mcp/http.js";
import type { SessionLimits } from "../../src/mcp/sessions.js";
import { fixturePages } from "../../src/server/fixture-pages.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The files of the bundled `ui/` folder. */
export function bundledFiles(): Map<string, string> {
  const folder = join(ROOT, "responses/ui");
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]));
}

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** The one place where these tests start a server. */
export async function serve(limits: SessionLimits = {}): Promise<Served> {
  const { fixtures } = readFixtures(bundledFiles());
  const mcp = mcpEndpoint({ fixtures: () => fixtures, version: "0.0.0", ...limits });
  const server = express()
    .all("/mcp", mcp.handle)
    .get("/health", (_request, response) => void response.json({ sessions: mcp.sessions }))
    .use(fixturePages(() => fixtures))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    // A TCP server's address is never a string.
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      await mcp.close();
      server.close().closeAllConnections();
    },
  };
}

/** The one place that says how to start the stdio server. */
export async function stdioCommand(): Promise<{ command: string; args: string[] }> {
  const file = join(ROOT, "node_modules/.cache/stdio-server.mjs");
  const entry = `import { readFixtures } from ${JSON.stringify(join(ROOT, "src/core/fixtures/library.ts"))};
    import { serveFixturesOnStdio } from ${JSON.stringify(join(ROOT, "src/mcp/stdio.ts"))};
    const { fixtures } = readFixtures(new Map(${JSON.stringify([...bundledFiles()])}));
    await serveFixturesOnStdio({ fixtures: () => fixtures, version: "0.0.0" });`;
  const plugins = [
    {
      name: "entry",
      resolveId: (id: string) => (id === "entry" ? id : null),
      load: (id: string) => (id === "entry" ? entry : null),
    },
  ];
  await build({ input: "entry", platform: "node", plugins, output: { file, codeSplitting: false } });
  return { command: process.execPath, args: [file] };
}
