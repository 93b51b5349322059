import { serveFixturesOnStdio } from "../mcp/stdio.js";
import { createLog } from "../server/log.js";
import { VERSION } from "../server/package.js";
import { Shelf } from "../server/shelf.js";
import type { Given } from "./command.js";
import { foldersOf, logSettings } from "./settings.js";

export async function mcp(given: Given): Promise<number> {
  const { level, pretty } = logSettings(given);
  // Standard output belongs to the protocol.
  const shelf = new Shelf(foldersOf(given), createLog(level, pretty, process.stderr));
  shelf.watch();
  await serveFixturesOnStdio({ fixtures: () => shelf.fixtures, version: VERSION });
  shelf.close();
  return 0;
}
