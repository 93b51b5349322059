import { serveFixturesOnStdio } from "../../features/mcp/stdio.js";
import { VERSION } from "../../node/files.js";
import { createLog } from "../../node/log.js";
import { ScenarioStore } from "../../node/scenario-store.js";
import type { CliArgs } from "../command-line/command.js";
import { foldersOf, logSettings } from "../settings/index.js";

export async function mcp(cli: CliArgs): Promise<number> {
  const { level, pretty } = logSettings(cli);
  // Standard output belongs to the protocol.
  const store = new ScenarioStore(foldersOf(cli), createLog(level, pretty, process.stderr));
  await store.loaded();
  store.watch();
  await serveFixturesOnStdio({ fixtures: () => store.fixtures, version: VERSION });
  store.close();
  return 0;
}
