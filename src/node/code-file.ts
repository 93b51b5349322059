import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { constants, runInThisContext } from "node:vm";
import { nanoid } from "nanoid";
import { isRecord } from "../core/data/json.js";
import { fileError, type Problem } from "../core/data/problem.js";
import { type FileReading, onlyProblems, readExport } from "../core/loading/read-file.js";
import type { Known } from "../core/scenarios/build.js";
import { codeOf, reasonOf, stackOf } from "../core/text/messages.js";
import { realClock } from "./clock.js";

const LONGEST_IMPORT = 10_000;
/** Node prints these about the way in which it loads a file, which the file's author has not chosen. */
const LOADER_NOISE = /MODULE_TYPELESS_PACKAGE_JSON|Type Stripping|USE_MAIN_CONTEXT_DEFAULT_LOADER/;

let importing = 0;
let emitWarning = process.emitWarning;

async function withoutLoaderNoise<T>(work: () => Promise<T>): Promise<T> {
  if (importing++ === 0) {
    const original = process.emitWarning;
    emitWarning = original;
    process.emitWarning = (...args: unknown[]): void => {
      if (!LOADER_NOISE.test(JSON.stringify(args))) Reflect.apply(original, process, args);
    };
  }
  try {
    return await work();
  } finally {
    if (--importing === 0) process.emitWarning = emitWarning;
  }
}

/** Bundlers and test runners rewrite an `import()` that they can see, each with its own rules for files. */
function importWithNode(url: string): Promise<Record<string, unknown>> {
  const options = { importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  return runInThisContext("(url) => import(url)", options)(url);
}

/** Runs a code file afresh, and gives its default export. Throws an error that reads well after the file's name. */
export async function importDefault(file: string): Promise<unknown> {
  const path = realpathSync(file);
  // Node keeps a module by its URL, but a CommonJS one by its path.
  delete createRequire(path).cache[path];
  const url = `${pathToFileURL(path).href}?version=${nanoid()}`;
  let cancel = (): void => {};
  const tooSlow = new Promise<never>((_, reject) => {
    const message = `it has not loaded after ${LONGEST_IMPORT / 1000} s. Move slow work from the top level into "respond".`;
    cancel = realClock.after(LONGEST_IMPORT, () => reject(new Error(message)));
  });
  const { default: value } = await withoutLoaderNoise(() => Promise.race([importWithNode(url), tooSlow])).finally(
    cancel,
  );
  // A compiler's CommonJS output wraps the default export once more.
  const exported = isRecord(value) && value.__esModule ? value.default : value;
  if (exported === undefined) throw new Error('it has no default export. Write "export default defineScenario({…})".');
  return exported;
}

function explain(error: unknown): string {
  const reason = reasonOf(error).replace(/\s+/g, " ");
  if (codeOf(error) === "ERR_UNKNOWN_FILE_EXTENSION" && /"\.[cm]?ts"/.test(reason))
    return `Node ${process.versions.node} does not strip TypeScript's types. Use Node 22.18 or later, or write the file as .scenario.mjs.`;
  if (/Unexpected token 'export'|import statement outside a module/.test(reason))
    return 'Node reads it as CommonJS. Name it .scenario.mjs, or set "type": "module" in package.json.';
  if (reason.includes("Cannot find package 'agui-mock'"))
    return "agui-mock is not installed in its project. Install it, or export the object without defineScenario.";
  return reason;
}

/** The place is the innermost one in the file that the stack names. */
export function importProblem(file: string, error: unknown): Problem {
  const base = pathToFileURL(file).pathname.split("/").at(-1) ?? "";
  const places = (stackOf(error) ?? "").split(base).map((rest) => /^(?:\?version=[\w-]+)?:(\d+)(?::(\d+))?/.exec(rest));
  const [, line = 1, column = 1] = places.find(Boolean) ?? [];
  return {
    ...fileError(file, `the code does not load: ${explain(error)}`),
    line: Number(line),
    column: Number(column),
  };
}

/** Never rejects. */
export async function readCodeFile(file: string, known: Known): Promise<FileReading> {
  try {
    return readExport(file, await importDefault(file), known);
  } catch (error) {
    return onlyProblems([importProblem(file, error)]);
  }
}
