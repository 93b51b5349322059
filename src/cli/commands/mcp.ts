import { serveFixturesOnStdio } from "../../mcp/stdio.js";
import { Shelf } from "../../shelf/shelf.js";
import { createLog } from "../../system/log.js";
import { VERSION } from "../../system/package.js";
import type { Given } from "../command.js";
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
