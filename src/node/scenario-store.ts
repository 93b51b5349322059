import { existsSync, type FSWatcher, realpathSync, statSync, watch } from "node:fs";
import { basename, join, resolve } from "node:path";
import { formatProblem, isError, type Problem } from "../core/data/problem.js";
import { type Fixtures, readFixtures } from "../core/fixtures/read.js";
import { readInline } from "../core/loading/inline.js";
import type { Scenario } from "../core/scenarios/scenario.js";
import { createIndex, type ScenarioIndex } from "../core/scenarios/scenario-index.js";
import { clearTimeout, realClock, setTimeout } from "./clock.js";
import { packagePath } from "./files.js";
import type { Log } from "./log.js";
import { bundledFolder, Folder } from "./responses-folder.js";

/** Scenario files with errors. Its message has a line for each. */
export class LoadError extends Error {
  readonly lines: string[];

  constructor(lines: string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

const DEFAULT_FOLDER = "responses";
/** An editor's save is several changes in quick succession. */
const SETTLE = 50;

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** The bundled scenarios with the user's folders over them, kept up to date. */
export class ScenarioStore {
  readonly #bundled: Folder;
  /** In a checkout this includes the bundled folder, because there it is also ./responses. */
  readonly #watched: Folder[] = [];
  readonly #inline: Scenario[];
  readonly #inlineFixtures: Fixtures;
  readonly #log: Log;
  readonly #watchers = new Map<string, FSWatcher>();
  #scenarios: ScenarioIndex;
  #watching = false;
  #freshUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Without `folders`, ./responses is used if it is there. `inline` is the `scenarios` option. Throws a LoadError. */
  constructor(folders: string[] | undefined, log: Log, inline: Record<string, unknown> = {}) {
    const missing = folders?.filter((path) => !statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? [];
    if (missing.length > 0) {
      const fix = "Check the path, or make one with: agui-mock init";
      throw new LoadError(missing.map((path) => `The responses folder "${path}" is not a folder that exists. ${fix}`));
    }
    const paths = new Map((folders ?? [DEFAULT_FOLDER]).map((path) => [realPath(path), path]));
    const bundledPath = realPath(packagePath("responses"));
    this.#bundled = bundledFolder(paths.get(bundledPath) ?? bundledPath);
    for (const [real, path] of paths)
      this.#watched.push(real === bundledPath ? this.#bundled : new Folder(path, this.#bundled));
    this.#log = log;

    this.#scan(this.#all);
    if (this.problems.some(isError)) throw new LoadError(this.problems.map(formatProblem));
    for (const problem of this.problems) this.#report(problem);
    const fixtureNames = this.#all.flatMap((folder) => folder.ui.names);
    const { scenarios, fixtureFiles } = readInline(inline, fixtureNames, (message) => log("warn", message));
    const own = readFixtures(fixtureFiles, fixtureFiles.size > 0 ? this.#bundled.ui.read().files : undefined);
    if (own.problems.some(isError)) throw new LoadError(own.problems.map(formatProblem));
    this.#inline = scenarios;
    this.#inlineFixtures = own.fixtures;
    this.#scenarios = this.#build();
  }

  get scenarios(): ScenarioIndex {
    this.#refresh();
    return this.#scenarios;
  }

  get fixtures(): Fixtures {
    this.#refresh();
    return new Map([...this.#all.flatMap((folder) => [...folder.ui.read().fixtures]), ...this.#inlineFixtures]);
  }

  get problems(): Problem[] {
    return this.#all.flatMap((folder) => folder.problems);
  }

  /** From now on, a request sees what was last saved. */
  watch(): void {
    this.#watching = true;
    this.#followFolders();
  }

  close(): void {
    this.#watching = false;
    clearTimeout(this.#timer);
    this.#followFolders();
  }

  get #all(): Folder[] {
    return [...new Set([this.#bundled, ...this.#watched])];
  }

  #build(): ScenarioIndex {
    const own = this.#all.slice(1).flatMap((folder) => folder.scenarios);
    return createIndex(this.#bundled.scenarios, [...own, ...this.#inline]);
  }

  #scan(folders: Folder[]): string[] {
    const began = realClock.now();
    const changed = folders.flatMap((folder) => folder.scan(this.#all.slice(0, this.#all.indexOf(folder))));
    // Some file systems send no change events, as with many container mounts. So a request also looks for itself,
    // as often as keeps that within 2% of the time.
    const now = realClock.now();
    this.#freshUntil = now + (changed.length > 0 ? SETTLE : Math.max(SETTLE, 50 * (now - began)));
    return changed;
  }

  #refresh(): void {
    if (!this.#watching || realClock.now() < this.#freshUntil) return;
    const reported = new Set(this.problems.map(formatProblem));
    const changed = new Set(this.#scan(this.#watched));
    for (const problem of this.problems) {
      if (changed.has(problem.file ?? "") || !reported.has(formatProblem(problem))) this.#report(problem);
    }
    if (changed.size > 0) this.#scenarios = this.#build();
    for (const { file = "" } of this.problems.filter(isError)) changed.delete(file);
    if (changed.size > 0)
      this.#log("info", `Reloaded ${changed.size > 3 ? `${changed.size} files` : [...changed].join(", ")}`);
    this.#followFolders();
  }

  #report(problem: Problem): void {
    if (isError(problem))
      this.#log("error", `${formatProblem(problem)} The last good version, if any, keeps serving.`, problem);
    else this.#log("warn", formatProblem(problem), problem);
  }

  /** One watcher for each folder: Node 20's recursive one loses files that are saved by renaming. */
  #followFolders(): void {
    const wanted = new Map(
      this.#watching ? this.#watched.flatMap((root) => root.folders.map((path) => [path, root] as const)) : [],
    );
    for (const [path, watcher] of this.#watchers) {
      if (wanted.has(path)) continue;
      watcher.close();
      this.#watchers.delete(path);
    }
    for (const [path, root] of wanted) {
      if (this.#watchers.has(path)) continue;
      const changed = (name: string | null): void => {
        if (name) root.distrust(join(path, name));
        // The folder itself may have been deleted and made again, which its watcher does not survive.
        if (name === basename(path)) {
          this.#watchers.get(path)?.close();
          this.#watchers.delete(path);
        }
        this.#freshUntil = 0;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#refresh(), SETTLE).unref();
      };
      try {
        this.#watchers.set(
          path,
          watch(path, { persistent: false }, (_, name) => changed(name)).on("error", () => changed(null)),
        );
      } catch {
        // The system has no watches left, or the folder has just gone. Each request still scans for changes.
      }
    }
  }
}
