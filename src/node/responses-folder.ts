import { existsSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileError, isError, type Problem, warning } from "../core/data/problem.js";
import { MANIFEST, readFixtureScenarios } from "../core/fixtures/manifest.js";
import { gather } from "../core/loading/gather.js";
import { keyOf, PRECOMPILED_FILE, type PrecompiledFiles } from "../core/loading/precompiled.js";
import { type FileReading, isCodeFile, onlyProblems, readFile, scenarioName } from "../core/loading/read-file.js";
import { unreadFiles } from "../core/loading/unread-files.js";
import type { Known } from "../core/scenarios/build.js";
import { createScenario, type Scenario } from "../core/scenarios/scenario.js";
import type { Stub } from "../core/stubs/stub.js";
import { fold } from "../core/text/keywords.js";
import { reasonOf } from "../core/text/messages.js";
import { importsStamp, readCodeFile } from "./code-file.js";
import { type Listing, listFiles, packagePath, readBeside, readText, stampOf } from "./files.js";
import { FixtureFolder } from "./fixture-folder.js";

interface FileState extends FileReading {
  stamp: string;
  /** Set when the build's reading was used. */
  precompiled?: true;
  /** Set while a code file loads. */
  loading?: Promise<void>;
  /** Set when the file has been read, until a scan reports it. */
  arrived?: boolean;
}

interface FolderOptions {
  precompiled?: PrecompiledFiles;
  /** Which paths in it are this folder's. Default: all. */
  owns?(path: string): boolean;
}

/** The scenarios, stubs and fixtures in one responses folder. A file that goes bad keeps its last good version. */
export class Folder {
  readonly path: string;
  readonly ui: FixtureFolder;
  scenarios: Scenario[] = [];
  stubs: Stub[] = [];
  threads: FileReading["threads"] = [];
  problems: Problem[] = [];
  /** Itself and the folders inside it. */
  folders: string[] = [];
  /** The code files that were loading at the last scan. A scan after one of these is done takes in its file. */
  loadings: Promise<void>[] = [];
  readonly #options: FolderOptions;
  #files = new Map<string, FileState>();
  /** The files that went most recently. Some editors move a file away before they write it again. */
  #gone = new Map<string, FileState>();

  /** For a user's folder, `beneath` is the bundled folder that it overrides. */
  constructor(path: string, beneath?: Folder, options: FolderOptions = {}) {
    this.path = path;
    this.ui = new FixtureFolder(join(path, "ui"), beneath?.ui);
    this.#options = options;
  }

  /** Makes the next scan read a file again, even if it looks the same. */
  distrust(file: string): void {
    const state = this.#files.get(file);
    if (state) state.stamp = "";
    this.ui.distrust(file);
  }

  /** A scan that waits for the code files. */
  async load(earlier: Folder[]): Promise<void> {
    this.scan(earlier);
    if ((await Promise.all(this.loadings)).length > 0) this.scan(earlier);
  }

  /** Reads what has changed, and returns those files. `earlier` are the folders that this one overrides. */
  scan(earlier: Folder[]): string[] {
    const listing = listFiles(this.path, this.#options.owns);
    const { files } = listing;
    const before = this.#files;
    const gone = new Map([...before].filter(([file]) => !files.has(file)));
    const changed = [...this.ui.update(files), ...gone.keys()];
    const names = [...files.keys()].map((file) => this.#nameOf(file) ?? "");
    const known: Known = {
      scenarios: new Set(
        [...earlier.flatMap((folder) => folder.scenarios.map(({ name }) => name)), ...names].map(fold),
      ),
      readBeside,
      fixtures: new Set([...earlier, this].flatMap((folder) => folder.ui.names)),
    };
    const fixtureNames = [...(known.fixtures ?? [])].join();
    this.folders = listing.folders;
    this.#files = new Map();

    // Files that are already serving come first, so that they keep their names.
    for (const file of new Set([...before.keys(), ...files.keys()])) {
      const stats = files.get(file);
      if (!stats || this.#nameOf(file) === undefined) continue;
      let state = before.get(file);
      // Whether a `ui` step is right depends on the fixtures too.
      const stamp = stampOf(stats) + fixtureNames + (isCodeFile(file) ? importsStamp(file) : "");
      if (state?.stamp !== stamp) {
        const { scenarios = [], stubs = [], threads = [] } = state ?? this.#gone.get(file) ?? {};
        state = { stamp, scenarios, stubs, threads, problems: [] };
        this.#update(state, file, stats, known);
      }
      if (state.arrived) changed.push(file);
      state.arrived = false;
      this.#files.set(file, state);
    }
    this.loadings = [...this.#files.values()].flatMap(({ loading }) => loading ?? []);
    if (gone.size > 0) this.#gone = gone;
    this.#gather(listing);
    return [...new Set(changed)];
  }

  /** The scenario that a file is, or the fixture whose manifest it is. */
  #nameOf(file: string): string | undefined {
    return this.ui.holds(file) ? this.ui.fixtureOf(file) : scenarioName(file);
  }

  /** `state` holds the last good version, and keeps it unless the new one is good. */
  #update(state: FileState, file: string, stats: Stats, known: Known): void {
    const take = (reading: FileReading): void => {
      const kept = reading.problems.some(isError) ? { problems: reading.problems } : reading;
      Object.assign(state, kept, { arrived: true, loading: undefined });
    };
    try {
      const text = readText(file, stats.size);
      const precompiled = this.#options.precompiled?.[keyOf(relative(this.path, file).replaceAll(sep, "/"), text)];
      const fixture = file.endsWith(MANIFEST) ? this.ui.fixtureOf(file) : undefined;
      if (precompiled) {
        const scenarios = precompiled.map(({ name, definition }) => createScenario(name, file, definition));
        take({ ...onlyProblems([]), scenarios });
        state.precompiled = true;
      } else if (fixture) take({ ...onlyProblems([]), ...readFixtureScenarios(fixture, file, text) });
      else if (isCodeFile(file)) state.loading = readCodeFile(file, known).then(take);
      else take(readFile(file, text, known));
    } catch (error) {
      take(onlyProblems([fileError(file, reasonOf(error))]));
    }
  }

  #gather({ files, failures }: Listing): void {
    const manifests = [...this.#files].filter(([file]) => this.ui.holds(file)).map(([, state]) => state);
    const { scenarios, stubs, threads, problems } = gather([...this.#files].filter(([file]) => !this.ui.holds(file)));
    // A scenario file replaces the one that a fixture of its name brings.
    this.scenarios = [...manifests.flatMap((state) => state.scenarios), ...scenarios];
    this.stubs = stubs;
    this.threads = threads;
    // The build has checked the bundled fixtures, so they need not be read until one is used.
    const isChecked = manifests.length > 0 && manifests.every(({ precompiled }) => precompiled) && !this.ui.edited;
    const misplaced = [...files.keys()].filter(
      (file) => dirname(file) === join(this.path, "ui") && /\.(md|ya?ml)$/i.test(file) && scenarioName(file),
    );
    const all = [
      ...problems,
      ...manifests.flatMap((state) => state.problems),
      ...[...failures].map(([path, reason]) => fileError(path, `cannot be read: ${reason}`)),
      ...unreadFiles([...files.keys()].filter((file) => !this.ui.holds(file))),
      ...misplaced.map((file) => warning(fileError(file, MISPLACED))),
      ...(isChecked ? [] : this.ui.read().problems),
    ];
    this.problems = [...new Map(all.map((problem) => [JSON.stringify(problem), problem])).values()];
  }
}

const MISPLACED = `this file is ignored: ui/ holds fixtures, each as NAME/${MANIFEST}. Move a scenario out of it.`;

/** The package's own list of what it ships in responses/: files, and the folders in ui/. */
const BUNDLED_LIST = "responses/.bundled";

/** Whether a path in the package's responses folder is shipped. In a checkout, the user's own files lie there too. */
function shippedIn(root: string): (path: string) => boolean {
  const listed = new Set(readFileSync(packagePath(BUNDLED_LIST), "utf8").split(/\r?\n/));
  return (path) => listed.has(relative(root, path).split(sep).slice(0, 2).join("/"));
}

function readPrecompiled(): PrecompiledFiles {
  const file = packagePath(PRECOMPILED_FILE);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

/** The bundled scenarios, with the build's reading of them if there has been a build. */
export function bundledFolder(path = packagePath("responses"), precompiled = readPrecompiled()): Folder {
  const isShipped = shippedIn(path);
  return new Folder(path, undefined, { precompiled, owns: (inner) => isShipped(inner) || inner === join(path, "ui") });
}

/** What the user has added beside the bundled files. */
export function additionsTo(bundled: Folder): Folder {
  const isShipped = shippedIn(bundled.path);
  return new Folder(bundled.path, bundled, { owns: (path) => !isShipped(path) });
}
