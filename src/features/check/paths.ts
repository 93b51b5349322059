import { createReadStream, existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileError, isError, type Problem } from "../../core/data/problem.js";
import { isCodeFile, readScenario, scenarioName } from "../../core/loading/read-file.js";
import { createIndex } from "../../core/scenarios/scenario-index.js";
import { fold } from "../../core/text/keywords.js";
import { reasonOf } from "../../core/text/messages.js";
import { readCodeFile } from "../../node/code-file.js";
import { listFiles, readText } from "../../node/files.js";
import { FixtureFolder } from "../../node/fixture-folder.js";
import { bundledFolder, Folder } from "../../node/responses-folder.js";
import { unpickedWarnings } from "../../node/unpicked-warnings.js";
import { isBugReport, isCapture, quotesEvents } from "./file-kind.js";
import type { Verdict } from "./problem-list.js";
import { inspectRecording } from "./recorded.js";

const READ_AS_ANSWER: Problem = {
  severity: "warning",
  rule: "skipped",
  message:
    'The file is read as an answer, so the events in it are not checked. To check them, pipe it to "agui-mock check".',
};

function forVerdict({ severity, rule = "file", message, line, column }: Problem): Problem {
  return { severity, rule, message, line, column };
}

function verdictOf(source: string, problems: Problem[]): Verdict {
  return { source, ok: problems.every(({ severity }) => severity !== "error"), problems };
}

function scannedBundled(): Folder {
  const bundled = bundledFolder();
  bundled.scan([]);
  return bundled;
}

/** Loads a folder as the mock would, and looks closer at its recordings. */
async function checkFolder(path: string): Promise<Verdict[]> {
  const bundled = scannedBundled();
  const folder = new Folder(path, bundled);
  await folder.load([bundled]);
  folder.problems.push(...unpickedWarnings(createIndex(bundled.scenarios, folder.scenarios)));
  const files = [...listFiles(path).files.keys()].filter((file) =>
    folder.ui.holds(file) ? folder.ui.fixtureOf(file) : scenarioName(file),
  );
  const verdicts: Verdict[] = [];
  for (const file of new Set([...files, ...folder.problems.flatMap((problem) => problem.file ?? [])])) {
    let problems = folder.problems.filter((problem) => problem.file === file).map(forVerdict);
    if (files.includes(file) && !folder.ui.holds(file) && isCapture(file)) {
      const found = await inspectRecording(createReadStream(file), undefined, { file });
      // Loading knows best why a file that is no capture is refused.
      const isRefused = problems.some(isError) && found.list.some(({ rule }) => rule === "file");
      const list = isRefused ? [] : found.list;
      // Loading has already warned of the first of these problems, so that warning is left out.
      const isTold = ({ message }: Problem): boolean =>
        list.some((one) => message.includes(one.message.replace(/^Turn \d+.*?: /, "").slice(0, 100)));
      problems = [...problems.filter((problem) => !isTold(problem)), ...list];
    }
    if (files.includes(file) && quotesEvents(file)) problems.push(READ_AS_ANSWER);
    verdicts.push(verdictOf(file, problems));
  }
  if (files.length > 0 || folder.problems.some(isError)) return verdicts;
  const message = "the folder has no scenario files or recordings. Check the path.";
  return [verdictOf(path, [{ severity: "error", rule: "file", message }])];
}

/** Checks a folder, a scenario file or a recording. */
export async function checkPath(path: string): Promise<Verdict[]> {
  if (!existsSync(path))
    return [verdictOf(path, [{ severity: "error", rule: "file", message: "there is no such file. Check the path." }])];
  if (statSync(path).isDirectory()) return checkFolder(path);
  if (isCapture(path) || isBugReport(path))
    return [(await inspectRecording(createReadStream(path), undefined, { file: path })).verdict(path)];
  return [
    verdictOf(path, [
      ...(await scenarioProblems(path)).map(forVerdict),
      ...(quotesEvents(path) ? [READ_AS_ANSWER] : []),
    ]),
  ];
}

/** A scenario may use the fixtures in the nearest `ui` folder above it, and a fixture's manifest needs its folder. */
async function scenarioProblems(file: string): Promise<Problem[]> {
  let root = dirname(resolve(file));
  while (!existsSync(join(root, "ui")) && dirname(root) !== root) root = dirname(root);
  const bundled = scannedBundled();
  const ui = new FixtureFolder(join(root, "ui"), bundled.ui);
  if (existsSync(join(root, "ui"))) ui.update(listFiles(join(root, "ui")).files);
  if (ui.fixtureOf(resolve(file)))
    return ui.read().problems.filter((problem) => problem.file?.startsWith(dirname(resolve(file))));
  if (/^readme\.md$/i.test(basename(file))) return [];
  try {
    const beside = [...listFiles(dirname(file), (path) => dirname(path) === dirname(join(file))).files.keys()];
    const names = [
      ...bundled.scenarios.map(({ name }) => name),
      ...ui.names,
      ...beside.flatMap((one) => scenarioName(one) ?? []),
    ];
    const known = { fixtures: new Set([...bundled.ui.names, ...ui.names]), scenarios: new Set(names.map(fold)) };
    return (isCodeFile(file) ? await readCodeFile(file, known) : readScenario(file, readText(file), known)).problems;
  } catch (error) {
    return [fileError(file, reasonOf(error))];
  }
}
