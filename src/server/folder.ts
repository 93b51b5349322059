import type { Stats } from "node:fs";
import { join } from "node:path";
import { fold } from "../core/scenario/keywords.js";
import { fileError, type Problem } from "../core/scenario/problem.js";
import { type Reading, readScenario, scenarioName } from "../core/scenario/read.js";
import type { Scenario } from "../core/scenario/scenario.js";
import { listFiles, readText, reasonOf } from "./files.js";

interface FileState extends Reading {
  /** Changes when the file does. */
  stamp: string;
}

/** The scenarios in one responses folder. A file that goes bad keeps its last good version. */
export class Folder {
  readonly path: string;
  scenarios: Scenario[] = [];
  problems: Problem[] = [];
  /** Itself and the folders inside it. */
  folders: string[] = [];
  #files = new Map<string, FileState>();

  constructor(path: string) {
    this.path = path;
  }

  /** Makes the next scan read a file again, even if it looks the same. */
  distrust(file: string): void {
    const state = this.#files.get(file);
    if (state) state.stamp = "";
  }

  /** Reads what has changed, and returns those files. `known` has the names of the scenarios in other folders. */
  scan(known: Iterable<string>): string[] {
    const { folders, files, failures } = listFiles(this.path, (folder) => folder !== join(this.path, "ui"));
    const before = this.#files;
    const changed = [...before.keys()].filter((file) => !files.has(file));
    const names = new Set([...known, ...[...files.keys()].map((file) => fold(scenarioName(file) ?? ""))]);
    const owners = new Map<string, string>();
    this.folders = folders;
    this.problems = [...failures].map(([path, reason]) => fileError(path, `cannot be read: ${reason}`));
    this.scenarios = [];
    this.#files = new Map();

    // Files that are already serving come first, so that they keep their names.
    for (const file of new Set([...before.keys(), ...files.keys()])) {
      const name = scenarioName(file);
      const stats = files.get(file);
      if (name === undefined || !stats) continue;
      const state = readIfChanged(file, stats, before.get(file), names);
      if (state !== before.get(file)) changed.push(file);
      this.#files.set(file, state);
      this.problems.push(...state.problems);

      const owner = owners.get(fold(name));
      if (owner)
        this.problems.push(fileError(file, `the name "${name}" is taken by ${owner}. Rename or delete one of them.`));
      else owners.set(fold(name), file);
      if (!owner && state.scenario) this.scenarios.push(state.scenario);
    }
    return changed;
  }
}

function readIfChanged(file: string, stats: Stats, last: FileState | undefined, names: Set<string>): FileState {
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  if (last?.stamp === stamp) return last;
  try {
    const { scenario = last?.scenario, problems } = readScenario(file, readText(file, stats.size), names);
    return { stamp, scenario, problems };
  } catch (error) {
    return { stamp, scenario: last?.scenario, problems: [fileError(file, reasonOf(error))] };
  }
}
