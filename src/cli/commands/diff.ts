import { createReadStream, existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { scenarioName } from "../../core/loading/read-file.js";
import { reasonOf, show } from "../../core/text/messages.js";
import { type Change, isFailure, type Severity, worstOf } from "../../features/contract/changes.js";
import { compare, type Side } from "../../features/contract/compare.js";
import { compareExample, entriesFrom } from "../../features/contract/examples.js";
import type { Backend } from "../../features/contract/live.js";
import { Outline } from "../../features/contract/outline.js";
import { isRecording } from "../../features/contract/paths.js";
import { inspectRecording } from "../../features/contract/recorded.js";
import { readText } from "../../node/files.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { createLog, oneLine } from "../../node/log.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { print, styled } from "../command-line/terminal.js";
import { mockSettings } from "../settings/index.js";
import { backendOf, looksLikeUrl } from "./backend.js";

const USAGE =
  "diff compares two recordings, or a responses folder with a live URL: diff responses http://localhost:8000/agent";

function label(severity: Severity): string {
  return styled(isFailure(severity) ? "red" : "dim", severity.padEnd("architectural".length));
}

function describe({ severity, path, message }: Change): string {
  return `${label(severity)}  ${oneLine(`${path}: ${message}`)}`;
}

async function sideOf(path: string): Promise<Side> {
  if (path !== "-" && (statSync(path).isDirectory() || !(await isRecording(path))))
    throw new UsageError(`${show(path)} is not a recording. ${USAGE}`);
  const outline = new Outline();
  const problems = await inspectRecording(path === "-" ? process.stdin : createReadStream(path), outline.see);
  const unreadable = problems.list.find(({ rule }) => rule === "file");
  if (unreadable) throw new Failure(`${path}: ${unreadable.message}`);
  return { outline, problems };
}

function mockOf(cli: CliArgs, path: string): LoadedMock {
  const { loadServers } = mockSettings(cli);
  const settings = {
    loadServers,
    log: createLog("warn"),
    speed: Number.POSITIVE_INFINITY,
    seed: undefined,
    faults: [],
  };
  if (statSync(path).isDirectory()) return loadMock({ ...settings, responses: [path] });
  if (!scenarioName(path)) throw new UsageError(`${show(path)} is not a scenario file. ${USAGE}`);
  try {
    return loadMock({ ...settings, responses: [], scenarios: { [basename(path)]: readText(path) } });
  } catch (error) {
    throw new Failure(`${path}: ${reasonOf(error).replaceAll("\n", " ")}`);
  }
}

/** Reports on each scenario as it goes: on standard error if the result is to be JSON. */
async function compareWithBackend(cli: CliArgs, path: string, backend: Backend): Promise<Change[]> {
  const isJson = cli.has("json");
  const progress = isJson ? (line: string) => process.stderr.write(`${line}\n`) : print;
  const mock = mockOf(cli, path);
  const entries = entriesFrom(path, mock.engine);
  const all: Change[][] = [];
  try {
    for (const [index, entry] of entries.entries()) {
      const { name } = entry.scenario;
      const changes = await compareExample(mock.engine, entry, backend);
      const outcome = typeof changes === "string" ? `skipped, as ${changes}` : worstOf(changes);
      progress(oneLine(`[${index + 1}/${entries.length}] ${name}: ${outcome}`));
      if (typeof changes === "string") continue;
      all.push(changes.map((change) => ({ ...change, path: `${name}: ${change.path}` })));
      // A live answer always has other words, ids and timing.
      for (const change of changes) if (!isJson && change.severity !== "cosmetic") print(`  ${describe(change)}`);
    }
  } finally {
    await mock.close();
  }
  if (all.length === 0) throw new Failure(`Nothing in ${show(path)} can be compared. Give a scenario an "example".`);
  return all.flat();
}

export async function diff(cli: CliArgs): Promise<number> {
  const [a, b] = cli.operands;
  if (a === undefined || b === undefined || looksLikeUrl(a) || (a === "-" && (b === "-" || looksLikeUrl(b))))
    throw new UsageError(USAGE);
  const missing = [a, b].find((path) => path !== "-" && !looksLikeUrl(path) && !existsSync(path));
  if (missing !== undefined) throw new UsageError(`There is no file or folder ${show(missing)}. Check the path.`);

  const isLive = looksLikeUrl(b);
  const changes = isLive
    ? await compareWithBackend(cli, a, backendOf(cli, b))
    : compare(await sideOf(a), await sideOf(b));
  const severity = worstOf(changes);
  if (cli.has("json")) print(JSON.stringify({ severity, changes }, null, 2));
  else print([...(isLive ? [] : changes.map(describe)), "", `Severity: ${severity}`].join("\n"));
  return isFailure(severity) ? 1 : 0;
}
