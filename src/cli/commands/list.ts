import { describePicks } from "../../core/engine/notices.js";
import { listFaultGroups } from "../../core/faults/index.js";
import { NO_FOLLOW_UP_KEYWORD } from "../../core/routes/answer.js";
import { listScenarios } from "../../core/scenarios/scenario-index.js";
import { loadMock } from "../../node/load-mock.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { columns, print, styled } from "../command-line/terminal.js";
import { mockSettings } from "../settings/index.js";

function section(title: string, rows: [string, string][]): void {
  if (rows.length > 0)
    print(`${styled("bold", title)}\n${columns(rows.map(([left, right]) => [oneLine(left), oneLine(right)]))}\n`);
}

/** Exits 1 if a server cannot be reached. */
async function listServers(cli: CliArgs): Promise<number> {
  const { loadServers, log } = mockSettings(cli);
  if (!loadServers) {
    throw new UsageError("No MCP server is configured. Give --mcp-config, MCP_SERVER_URL or MCP_SERVER_COMMAND.");
  }
  const servers = await loadServers(log);
  const inventories = await servers.inventories().finally(() => servers.close());
  for (const { server, offers } of inventories) {
    if (!offers?.length) print(oneLine(`${server}: ${offers ? "no tools, resources or prompts" : "unavailable"}`));
    for (const kind of ["tool", "resource", "prompt"]) {
      const ofKind = offers?.filter((offer) => offer.kind === kind) ?? [];
      section(
        oneLine(`${server}: ${kind}s`),
        ofKind.map(({ name, description = "" }) => [name, description.trim().replace(/\s*\n.*/s, "")]),
      );
    }
  }
  return inventories.every(({ offers }) => offers) ? 0 : 1;
}

export async function list(cli: CliArgs): Promise<number> {
  if (cli.has("mcp")) return listServers(cli);
  const { store } = loadMock(mockSettings(cli));
  await store.loaded();
  const listings = listScenarios(store.scenarios);
  for (const [title, bundled] of [
    ["Your scenarios", false],
    ["Bundled scenarios", true],
  ] as const) {
    section(
      title,
      listings
        .filter((listing) => listing.bundled === bundled)
        .map(({ name, description }) => [`#${name}`, description.trim()]),
    );
  }
  section("Keywords", [
    ...listings.filter(describePicks).map((listing): [string, string] => [listing.name, describePicks(listing)]),
    ["(no follow-ups)", `"${NO_FOLLOW_UP_KEYWORD}" (answer route)`],
  ]);
  for (const { title, faults } of listFaultGroups()) {
    section(
      `Faults: ${title}`,
      faults.map(({ usage, description }) => [usage, description.replaceAll("`", "")]),
    );
  }
  print("AT is a count of events or an event type. #help shows all this in the chat.");
  return 0;
}
