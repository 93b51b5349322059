import { existsSync, readFileSync, type Stats } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileError, type Problem } from "../core/data/problem.js";
import { MANIFEST, readFixtureScenarios } from "../core/fixtures/manifest.js";
import { keyOf, PRECOMPILED_FILE, type PrecompiledFiles } from "../core/loading/precompiled.js";
import { type Known, readScenario, scenarioName } from "../core/loading/read-file.js";
import { unreachableScenarios } from "../core/scenarios/matching.js";
import { createScenario, type Scenario } from "../core/scenarios/scenario.js";
import { fold } from "../core/text/keywords.js";
import { reasonOf } from "../core/text/messages.js";
import { listFiles, packagePath, readText, stampOf } from "./files.js";
import { FixtureFolder } from "./fixture-folder.js";

interface FileState {
  stamp: string;
  /** One, but for a fixture's manifest. */
  scenarios: Scenario[];
  problems: Problem[];
  /** Set when the build's reading was used. */
  precompiled?: true;
}

/** The scenarios and fixtures in one responses folder. A file that goes bad keeps its last good version. */
export class Folder {
  readonly path: string;
  readonly ui: FixtureFolder;
  scenarios: Scenario[] = [];
  problems: Problem[] = [];
  /** Itself and the folders inside it. */
  folders: string[] = [];
  readonly #precompiled: PrecompiledFiles;
  #files = new Map<string, FileState>();
  /** The files that went most recently. Some editors move a file away before they write it again. */
  #gone = new Map<string, FileState>();

  /** For a user's folder, `beneath` is the bundled folder that it overrides. */
  constructor(path: string, beneath?: Folder, precompiled: PrecompiledFiles = {}) {
    this.path = path;
    this.ui = new FixtureFolder(join(path, "ui"), beneath?.ui);
    this.#precompiled = precompiled;
  }

  /** Makes the next scan read a file again, even if it looks the same. */
  distrust(file: string): void {
    const state = this.#files.get(file);
    if (state) state.stamp = "";
    this.ui.distrust(file);
  }

  /** Reads what has changed, and returns those files. `earlier` are the folders that this one overrides. */
  scan(earlier: Folder[]): string[] {
    const { folders, files, failures } = listFiles(this.path);
    const before = this.#files;
    const gone = new Map([...before].filter(([file]) => !files.has(file)));
    const changed = [...this.ui.update(files), ...gone.keys()];
    const names = [...files.keys()].map((file) => this.#nameOf(file) ?? "");
    const known: Known = {
      scenarios: new Set(
        [...earlier.flatMap((folder) => folder.scenarios.map(({ name }) => name)), ...names].map(fold),
      ),
      fixtures: new Set([...earlier, this].flatMap((folder) => folder.ui.names)),
    };
    const fixtureNames = [...(known.fixtures ?? [])].join();
    this.folders = folders;
    this.#files = new Map();

    // Files that are already serving come first, so that they keep their names.
    for (const file of new Set([...before.keys(), ...files.keys()])) {
      const stats = files.get(file);
      if (!stats || this.#nameOf(file) === undefined) continue;
      const last = before.get(file);
      // Whether a `ui` step is right depends on the fixtures too.
      const stamp = stampOf(stats) + fixtureNames;
      this.#files.set(
        file,
        last?.stamp === stamp ? last : { stamp, ...this.#read(file, stats, known, last ?? this.#gone.get(file)) },
      );
      if (last?.stamp !== stamp) changed.push(file);
    }
    if (gone.size > 0) this.#gone = gone;
    this.#gather();
    this.problems.push(...unreachableScenarios(this.scenarios, earlier[0]?.scenarios ?? []));
    this.problems.push(...[...failures].map(([path, reason]) => fileError(path, `cannot be read: ${reason}`)));
    // The build has checked the bundled fixtures, so they need not be read until one is used.
    const untouched = [...this.#files].every(([file, { precompiled }]) => precompiled || !this.ui.holds(file));
    if (!untouched || this.ui.edited || this.ui.names.length === 0) this.problems.push(...this.ui.read().problems);
    this.problems = [...new Map(this.problems.map((problem) => [JSON.stringify(problem), problem])).values()];
    return [...new Set(changed)];
  }

  /** The scenario that a file is, or the fixture whose manifest it is. */
  #nameOf(file: string): string | undefined {
    return this.ui.holds(file) ? this.ui.fixtureOf(file) : scenarioName(file);
  }

  #read(file: string, stats: Stats, known: Known, last: FileState | undefined): Omit<FileState, "stamp"> {
    const lastGood = last?.scenarios ?? [];
    try {
      const text = readText(file, stats.size);
      const precompiled = this.#precompiled[keyOf(relative(this.path, file).replaceAll(sep, "/"), text)];
      if (precompiled)
        return {
          scenarios: precompiled.map(({ name, definition }) => createScenario(name, file, definition)),
          problems: [],
          precompiled: true,
        };
      const fixture = file.endsWith(MANIFEST) ? this.ui.fixtureOf(file) : undefined;
      if (fixture) {
        const { scenarios = lastGood, problems } = readFixtureScenarios(fixture, file, text);
        return { scenarios, problems };
      }
      const { scenario, problems } = readScenario(file, text, known);
      return { scenarios: scenario ? [scenario] : lastGood, problems };
    } catch (error) {
      return { scenarios: lastGood, problems: [fileError(file, reasonOf(error))] };
    }
  }

  #gather(): void {
    const owners = new Map<string, string>();
    const ofFixtures: Scenario[] = [];
    const ofFiles: Scenario[] = [];
    this.problems = [];
    for (const [file, { scenarios, problems }] of this.#files) {
      this.problems.push(...problems);
      if (this.ui.holds(file)) {
        ofFixtures.push(...scenarios);
        continue;
      }
      const name = scenarioName(file) ?? "";
      const owner = owners.get(fold(name));
      if (owner)
        this.problems.push(fileError(file, `the name "${name}" is taken by ${owner}. Rename or delete one of them.`));
      else ofFiles.push(...scenarios);
      owners.set(fold(name), owner ?? file);
    }
    // A scenario file replaces the one that a fixture of its name brings.
    this.scenarios = [...ofFixtures, ...ofFiles];
  }
}

/** The folder of bundled scenarios, with the build's reading of it if there has been a build. */
export function bundledFolder(path = packagePath("responses")): Folder {
  const file = packagePath(PRECOMPILED_FILE);
  return new Folder(path, undefined, existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});
}
