import type { Stats } from "node:fs";
import { join, sep } from "node:path";
import { fileError, type Problem } from "../core/data/problem.js";
import { fixtureNameOf } from "../core/fixtures/manifest.js";
import { type Files, type Fixtures, readFixtures } from "../core/fixtures/read.js";
import { reasonOf } from "../core/text/messages.js";
import { readText, stampOf } from "./files.js";

interface Reading {
  files: Files;
  fixtures: Fixtures;
  problems: Problem[];
}

/** What a fixture is made of. Images and other files beside it are left alone. */
const TEXT_FILE = /\.(ya?ml|html?|m?js|css|json|svg|txt)$/i;

/** The `ui` folder in a responses folder. Its files are read when they are first needed. */
export class FixtureFolder {
  /** Whether a file has changed since the first listing. */
  edited = false;
  names: string[] = [];
  readonly #prefix: string;
  readonly #beneath: FixtureFolder | undefined;
  #stamps: Map<string, string> | undefined;
  #reading: Reading | undefined;
  #lastGood: Fixtures = new Map();

  constructor(path: string, beneath: FixtureFolder | undefined) {
    this.#prefix = path + sep;
    this.#beneath = beneath;
  }

  holds(file: string): boolean {
    return file.startsWith(this.#prefix);
  }

  /** The fixture whose manifest a file is. */
  fixtureOf(file: string): string | undefined {
    return this.holds(file) ? fixtureNameOf(this.#inside(file)) : undefined;
  }

  distrust(file: string): void {
    if (this.#stamps?.has(file)) this.#stamps.set(file, "");
  }

  /** Takes a listing of the whole responses folder, and returns the files here that have changed. */
  update(listing: Map<string, Stats>): string[] {
    const before = this.#stamps;
    const own = [...listing].filter(([file]) => this.holds(file) && TEXT_FILE.test(file));
    const stamps = new Map(own.map(([file, stats]) => [file, stampOf(stats)]));
    const changed = [...(before?.keys() ?? []), ...stamps.keys()].filter(
      (file) => before?.get(file) !== stamps.get(file),
    );
    if (changed.length > 0) this.#reading = undefined;
    this.edited ||= before !== undefined && changed.length > 0;
    this.names = own.flatMap(([file]) => this.fixtureOf(file) ?? []);
    this.#stamps = stamps;
    return changed;
  }

  read(): Reading {
    if (this.#reading) return this.#reading;
    const files = new Map<string, string>();
    const problems: Problem[] = [];
    for (const file of this.#stamps?.keys() ?? []) {
      try {
        files.set(this.#inside(file), readText(file));
      } catch (error) {
        problems.push(fileError(file, reasonOf(error)));
      }
    }
    const reading = readFixtures(files, files.size > 0 ? this.#beneath?.read().files : undefined);
    problems.push(...reading.problems.map((problem) => ({ ...problem, file: join(this.#prefix, problem.file ?? "") })));
    this.#lastGood = new Map([
      ...[...this.#lastGood].filter(([name]) => this.names.includes(name)),
      ...reading.fixtures,
    ]);
    this.#reading = { files, fixtures: this.#lastGood, problems };
    return this.#reading;
  }

  #inside(file: string): string {
    return file.slice(this.#prefix.length).replaceAll(sep, "/");
  }
}
