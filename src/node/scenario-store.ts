import { existsSync, type FSWatcher, realpathSync, statSync, watch } from "node:fs";
import { basename, join, resolve } from "node:path";
import { formatProblem, isError, type Problem } from "../core/data/problem.js";
import { type Fixtures, readFixtures } from "../core/fixtures/read.js";
import { type Inline, readInline } from "../core/loading/inline.js";
import { scenarioName } from "../core/loading/read-file.js";
import { createIndex, type ScenarioIndex } from "../core/scenarios/scenario-index.js";
import type { Stub } from "../core/stubs/stub.js";
import type { DeclaredThread } from "../core/threads/declared.js";
import { clearTimeout, realClock, setTimeout } from "./clock.js";
import { packagePath } from "./files.js";
import type { Log } from "./log.js";
import { additionsTo, bundledFolder, Folder } from "./responses-folder.js";
import { unpickedWarnings } from "./unpicked-warnings.js";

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
  /** The user's topmost folder, which need not exist yet. */
  readonly ownFolder: string | undefined;
  readonly #bundled: Folder;
  /** From the lowest up. */
  readonly #all: Folder[];
  /** In a checkout this includes the bundled folder, because there it is also ./responses. */
  readonly #watched: Folder[];
  readonly #inline: Inline;
  readonly #inlineFixtures: Fixtures;
  readonly #log: Log;
  readonly #watchers = new Map<string, FSWatcher>();
  /** Set until the code files have loaded for the first time. */
  #starting: Promise<void> | undefined;
  #scenarios: ScenarioIndex;
  #unpickedProblems: Problem[] = [];
  #watching = false;
  #freshUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  /**
   * Without `folders`, ./responses is used if it is there. `inline` is the `scenarios` option. Throws a LoadError, but
   * not for code files, which load later: see `loaded`.
   */
  constructor(folders: string[] | undefined, log: Log, inline: Record<string, unknown> = {}) {
    const missing = folders?.filter((path) => !statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? [];
    if (missing.length > 0) {
      const fix = "Check the path, or make one with: agui-mock init";
      throw new LoadError(missing.map((path) => `The responses folder "${path}" is not a folder that exists. ${fix}`));
    }
    const paths = new Map((folders ?? [DEFAULT_FOLDER]).map((path) => [realPath(path), path]));
    const bundledPath = realPath(packagePath("responses"));
    this.#bundled = bundledFolder(paths.get(bundledPath) ?? bundledPath);
    const additions = additionsTo(this.#bundled);
    const given = [...paths].map(([real, path]) =>
      real === bundledPath ? additions : new Folder(path, this.#bundled),
    );
    this.#watched = paths.has(bundledPath) ? [this.#bundled, ...given] : given;
    this.#all = paths.has(bundledPath) ? this.#watched : [this.#bundled, additions, ...given];
    this.#log = log;
    this.ownFolder = (folders ?? [DEFAULT_FOLDER]).at(-1);

    this.#scan(this.#all);
    if (this.problems.some(isError)) throw new LoadError(this.problems.map(formatProblem));
    const fixtureNames = this.#all.flatMap((folder) => folder.ui.names);
    this.#inline = readInline(inline, fixtureNames, (message) => log("warn", message));
    const { fixtureFiles } = this.#inline;
    const own = readFixtures(fixtureFiles, fixtureFiles.size > 0 ? this.#bundled.ui.read().files : undefined);
    if (own.problems.some(isError)) throw new LoadError(own.problems.map(formatProblem));
    this.#inlineFixtures = own.fixtures;
    this.#scenarios = this.#build();
    if (this.#loadings.length > 0) this.#starting = this.#awaitCodeFiles();
    else for (const problem of this.problems) this.#report(problem);
  }

  /** Resolves when a request may be answered: the code files have loaded, also one that was just saved. */
  async ready(): Promise<void> {
    await this.#starting;
    this.#refresh();
    for (const loading of this.#loadings) await loading;
  }

  /** For start-up: waits for the code files, and rejects with a LoadError if one is bad. */
  async loaded(): Promise<void> {
    await this.#starting;
    const errors = this.problems.filter(isError);
    if (errors.length > 0) throw new LoadError(errors.map(formatProblem));
  }

  /** In layers, in the order of asking: the `scenarios` option's, then each folder's from the last to the first. */
  get stubs(): Stub[][] {
    this.#refresh();
    return [...this.#all, this.#inline].map(({ stubs }) => stubs).reverse();
  }

  get threads(): DeclaredThread[] {
    this.#refresh();
    return [...this.#all, this.#inline].flatMap(({ threads }) => threads);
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
    return [...this.#all.flatMap((folder) => folder.problems), ...this.#unpickedProblems];
  }

  /** Whether a file that does not load would have this name. */
  hasFileNamed(name: string): boolean {
    return this.problems.some(({ file = "" }) => scenarioName(file)?.toLowerCase() === name.toLowerCase());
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

  get #loadings(): Promise<void>[] {
    return this.#all.flatMap((folder) => folder.loadings);
  }

  async #awaitCodeFiles(): Promise<void> {
    while (this.#loadings.length > 0) {
      await Promise.all(this.#loadings);
      this.#scan(this.#all);
    }
    this.#scenarios = this.#build();
    for (const problem of this.problems) if (!isError(problem)) this.#report(problem);
    this.#starting = undefined;
    this.#followFolders();
  }

  #build(): ScenarioIndex {
    const own = this.#all.slice(1).flatMap((folder) => folder.scenarios);
    const index = createIndex(this.#bundled.scenarios, [...own, ...this.#inline.scenarios]);
    this.#unpickedProblems = unpickedWarnings(index);
    return index;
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
    if (!this.#watching || this.#starting || realClock.now() < this.#freshUntil) return;
    const reported = new Set(this.problems.map(formatProblem));
    const changed = new Set(this.#scan(this.#watched));
    if (changed.size > 0) this.#scenarios = this.#build();
    for (const problem of this.problems) {
      if (changed.has(problem.file ?? "") || !reported.has(formatProblem(problem))) this.#report(problem);
    }
    // What has a problem may not serve as it was saved, and that problem has just been logged.
    for (const { file = "" } of this.problems) changed.delete(file);
    if (changed.size > 0)
      this.#log("info", `Reloaded ${changed.size > 3 ? `${changed.size} files` : [...changed].join(", ")}`);
    this.#followFolders();
    for (const loading of this.#loadings) void loading.then(() => this.expire());
  }

  /** Makes the next request scan, and scans soon if none comes. */
  expire(): void {
    this.#freshUntil = 0;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#freshUntil = 0;
      this.#refresh();
    }, SETTLE).unref();
  }

  #report(problem: Problem): void {
    if (isError(problem))
      this.#log("error", `${formatProblem(problem)} The last good version, if any, keeps serving.`, problem);
    else this.#log("warn", formatProblem(problem), problem);
  }

  /** One watcher for each folder: Node 20's recursive one loses files that are saved by renaming. */
  #followFolders(): void {
    const wanted = new Set(this.#watching ? this.#watched.flatMap((root) => root.folders) : []);
    for (const [path, watcher] of this.#watchers) {
      if (wanted.has(path)) continue;
      watcher.close();
      this.#watchers.delete(path);
    }
    for (const path of wanted) {
      if (this.#watchers.has(path)) continue;
      const changed = (name: string | null): void => {
        if (name) for (const root of this.#watched) root.distrust(join(path, name));
        // The folder itself may have been deleted and made again, which its watcher does not survive.
        if (name === basename(path)) {
          this.#watchers.get(path)?.close();
          this.#watchers.delete(path);
        }
        this.expire();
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
