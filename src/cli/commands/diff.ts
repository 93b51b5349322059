import { createReadStream, existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isError, type Problem } from "../../core/data/problem.js";
import { isCodeFile, scenarioName } from "../../core/loading/read-file.js";
import { HAR_START, readHar } from "../../core/recordings/har.js";
import { skippingClock } from "../../core/stream/clock.js";
import { cleanText } from "../../core/text/encoding.js";
import { reasonOf, show } from "../../core/text/messages.js";
import { type Change, isFailure, type Severity, worstOf } from "../../features/check/changes.js";
import { compare, type Side } from "../../features/check/compare.js";
import { compareExample, entriesFrom } from "../../features/check/examples.js";
import { isBugReport, isCapture } from "../../features/check/file-kind.js";
import type { Backend } from "../../features/check/live.js";
import { Outline } from "../../features/check/outline.js";
import { inspectRecording } from "../../features/check/recorded.js";
import { importDefault } from "../../node/code-file.js";
import { readBeside, readText } from "../../node/files.js";
import { stopwatch, type TestCase } from "../../node/junit.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { createLog, oneLine } from "../../node/log.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { print, styled } from "../command-line/terminal.js";
import { mockSettings } from "../settings/index.js";
import { backendOf, looksLikeUrl } from "./backend.js";
import { junitWriterOf } from "./junit-flag.js";

const USAGE =
  "diff compares two recordings, or a responses folder with a live URL: diff responses http://localhost:8000/agent";

function label(severity: Severity): string {
  return styled(isFailure(severity) ? "red" : "dim", severity.padEnd("architectural".length));
}

function describe({ severity, path, message }: Change): string {
  return `${label(severity)}  ${oneLine(`${path}: ${message}`)}`;
}

function testCaseOf(name: string, changes: Change[] | string): TestCase {
  if (typeof changes === "string") return { name, skipped: changes };
  const lines = changes.map(({ severity, path, message }) => `${severity} ${path}: ${message}`);
  // The worst change is the first.
  return { name, failure: isFailure(worstOf(changes)) ? lines[0] : undefined, details: lines.join("\n") };
}

function warn(path: string, { message, line }: Pick<Problem, "message" | "line">): void {
  process.stderr.write(`${oneLine(`${path}${line ? `:${line}` : ""}  warning: ${message}`)}\n`);
}

async function sideOf(path: string): Promise<Side> {
  if (path !== "-" && (statSync(path).isDirectory() || !(isCapture(path) || isBugReport(path))))
    throw new UsageError(`${show(path)} is not a recording. ${USAGE}`);
  const outline = new Outline();
  const problems = await inspectRecording(path === "-" ? process.stdin : createReadStream(path), outline.see, {
    file: path,
    skipsRequests: true,
  });
  const unreadable = problems.list.find(({ rule }) => rule === "file");
  if (unreadable) throw new Failure(`${path}: ${unreadable.message}`);
  for (const problem of problems.list) if (problem.rule === "skipped") warn(path, problem);
  return { outline, problems };
}

/** The scenarios in a file: one, or one for each turn of a HAR file. */
function scenariosIn(path: string): Record<string, string> {
  const text = readText(path);
  if (!HAR_START.test(cleanText(text))) return { [basename(path)]: text };
  const { turns, problems } = readHar(text, (name) => readBeside(path, name));
  for (const problem of problems) {
    if (isError(problem)) throw new Error(problem.message);
    warn(path, { message: problem.message });
  }
  return Object.fromEntries(turns.map(({ recording }, index) => [`turn-${index + 1}.jsonl`, recording]));
}

async function mockOf(cli: CliArgs, path: string): Promise<LoadedMock> {
  const { loadServers } = mockSettings(cli);
  const settings = {
    loadServers,
    log: createLog("warn"),
    speed: Number.POSITIVE_INFINITY,
    clock: skippingClock(),
    faults: [],
  };
  if (statSync(path).isDirectory()) return loadMock({ ...settings, responses: [path] });
  if (!scenarioName(path) && !/\.har$/i.test(path))
    throw new UsageError(`${show(path)} is not a scenario file. ${USAGE}`);
  try {
    const scenarios = isCodeFile(path)
      ? { [basename(path)]: { default: await importDefault(path) } }
      : scenariosIn(path);
    return loadMock({ ...settings, responses: [], scenarios });
  } catch (error) {
    throw new Failure(`${path}: ${reasonOf(error).replaceAll("\n", " ")}`);
  }
}

/** Reports on each scenario as it goes: on standard error if the result is to be JSON. */
async function compareWithBackend(cli: CliArgs, path: string, backend: Backend, cases: TestCase[]): Promise<Change[]> {
  const isJson = cli.has("json");
  const progress = isJson ? (line: string) => process.stderr.write(`${line}\n`) : print;
  const mock = await mockOf(cli, path);
  await mock.store.loaded();
  const entries = entriesFrom(path, mock.engine);
  const all: Change[][] = [];
  const lap = stopwatch();
  try {
    for (const [index, entry] of entries.entries()) {
      const { name } = entry.scenario;
      const changes = await compareExample(mock.engine, entry, backend);
      const outcome = typeof changes === "string" ? `skipped, as ${changes}` : worstOf(changes);
      progress(oneLine(`[${index + 1}/${entries.length}] ${name}: ${outcome}`));
      cases.push({ ...testCaseOf(name, changes), seconds: lap() });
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

  const backend = looksLikeUrl(b) ? backendOf(cli, b) : undefined;
  const writeReport = junitWriterOf(cli, "agui-mock diff");
  const cases: TestCase[] = [];
  let changes: Change[];
  try {
    changes = backend ? await compareWithBackend(cli, a, backend, cases) : compare(await sideOf(a), await sideOf(b));
    if (!backend) cases.push(testCaseOf(`${a} and ${b}`, changes));
  } catch (error) {
    cases.push({ name: a, failure: reasonOf(error) });
    throw error;
  } finally {
    writeReport(cases);
  }
  const severity = worstOf(changes);
  if (cli.has("json")) print(JSON.stringify({ severity, changes }, null, 2));
  else print([...(backend ? [] : changes.map(describe)), "", `Severity: ${severity}`].join("\n"));
  return isFailure(severity) ? 1 : 0;
}
