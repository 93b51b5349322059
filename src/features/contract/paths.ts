import { createReadStream, existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileError, type Problem } from "../../core/data/problem.js";
import { EVENT_LIST, readScenario, scenarioName } from "../../core/loading/read-file.js";
import { decodeLoosely } from "../../core/text/encoding.js";
import { reasonOf } from "../../core/text/messages.js";
import { listFiles, readText } from "../../node/files.js";
import { FixtureFolder } from "../../node/fixture-folder.js";
import { bundledFolder, Folder } from "../../node/responses-folder.js";
import type { Verdict } from "./problem-list.js";
import { inspectRecording } from "./recorded.js";

/** A file with any other ending, such as `.txt` or `.log`, is taken for a capture. */
export async function isRecording(file: string): Promise<boolean> {
  if (!/\.json$/i.test(file)) return !/\.(md|ya?ml)$/i.test(file);
  const pieces = await createReadStream(file, { end: 4095 })
    .toArray()
    .catch(() => []);
  const start = Buffer.concat(pieces);
  return EVENT_LIST.test(decodeLoosely(start));
}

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
  folder.scan([bundled]);
  const files = [...listFiles(path).files.keys()].filter((file) =>
    folder.ui.holds(file) ? folder.ui.fixtureOf(file) : scenarioName(file),
  );
  const verdicts: Verdict[] = [];
  for (const file of new Set([...files, ...folder.problems.flatMap((problem) => problem.file ?? [])])) {
    let problems = folder.problems.filter((problem) => problem.file === file).map(forVerdict);
    if (files.includes(file) && !folder.ui.holds(file) && (await isRecording(file))) {
      const { list } = await inspectRecording(createReadStream(file));
      // Loading has already warned of the first of these problems, so that warning is left out.
      const isTold = ({ message }: Problem): boolean =>
        list.some((found) => message.includes(found.message.slice(0, 100)));
      problems = [...problems.filter((problem) => !isTold(problem)), ...list];
    }
    verdicts.push(verdictOf(file, problems));
  }
  if (verdicts.length > 0) return verdicts;
  const message = "the folder has no scenario files or recordings. Check the path.";
  return [verdictOf(path, [{ severity: "error", rule: "file", message }])];
}

/** Checks a folder, a scenario file or a recording. */
export async function checkPath(path: string): Promise<Verdict[]> {
  if (!existsSync(path))
    return [verdictOf(path, [{ severity: "error", rule: "file", message: "there is no such file. Check the path." }])];
  if (statSync(path).isDirectory()) return checkFolder(path);
  if (await isRecording(path)) return [(await inspectRecording(createReadStream(path))).verdict(path)];
  return [verdictOf(path, scenarioProblems(path).map(forVerdict))];
}

/** A scenario may use the fixtures in the nearest `ui` folder above it, and a fixture's manifest needs its folder. */
function scenarioProblems(file: string): Problem[] {
  let root = dirname(resolve(file));
  while (!existsSync(join(root, "ui")) && dirname(root) !== root) root = dirname(root);
  const bundled = scannedBundled();
  const ui = new FixtureFolder(join(root, "ui"), bundled.ui);
  if (existsSync(join(root, "ui"))) ui.update(listFiles(join(root, "ui")).files);
  if (ui.fixtureOf(resolve(file)))
    return ui.read().problems.filter((problem) => problem.file?.startsWith(dirname(resolve(file))));
  if (/^readme\.md$/i.test(basename(file))) return [];
  try {
    return readScenario(file, readText(file), { fixtures: new Set([...bundled.ui.names, ...ui.names]) }).problems;
  } catch (error) {
    return [fileError(file, reasonOf(error))];
  }
}
