import { serveFixturesOnStdio } from "../../features/mcp/stdio.js";
import { createLog } from "../../node/log.js";
import { VERSION } from "../../node/package.js";
import { Shelf } from "../../node/scenario-store.js";
import type { Given } from "../command-line/command.js";
import { foldersOf, logSettings } from "../settings/index.js";

export async function mcp(given: Given): Promise<number> {
  const { level, pretty } = logSettings(given);
  // Standard output belongs to the protocol.
  const shelf = new Shelf(foldersOf(given), createLog(level, pretty, process.stderr));
  shelf.watch();
  await serveFixturesOnStdio({ fixtures: () => shelf.fixtures, version: VERSION });
  shelf.close();
  return 0;
}
