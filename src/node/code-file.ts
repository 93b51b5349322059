import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { constants, runInThisContext } from "node:vm";
import { nanoid } from "nanoid";
import { isRecord } from "../core/data/json.js";
import { fileError, type Problem, warning } from "../core/data/problem.js";
import { type FileReading, onlyProblems, readExport } from "../core/loading/read-file.js";
import type { Known } from "../core/scenarios/build.js";
import { fingerprint } from "../core/text/ids.js";
import { codeOf, reasonOf, stackOf } from "../core/text/messages.js";
import { realClock } from "./clock.js";
import { sourcesOf, syntaxErrorIn } from "./code-imports.js";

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

/** For each code file that has loaded: its text, and the version under which Node keeps it. */
const loaded = new Map<string, { text: string; version: string }>();
/** The text that each imported module had when Node first loaded it. */
const firstTexts = new Map<string, string>();

/**
 * Gives a code file's default export. It runs the file again only if that has changed, because Node never frees a
 * module. Throws an error that reads well after the file's name.
 */
export async function importDefault(file: string): Promise<unknown> {
  const path = realpathSync(file);
  const text = readFileSync(path, "utf8");
  const last = loaded.get(path);
  const version = last?.text === text ? last.version : nanoid();
  // Node keeps a module by its URL, but a CommonJS one by its path.
  delete createRequire(path).cache[path];
  const url = `${pathToFileURL(path).href}?version=${version}`;
  let cancel = (): void => {};
  const tooSlow = new Promise<never>((_, reject) => {
    const message = `it has not loaded after ${LONGEST_IMPORT / 1000} s. Move slow work from the top level into "respond".`;
    cancel = realClock.after(LONGEST_IMPORT, () => reject(new Error(message)));
  });
  const { default: value } = await withoutLoaderNoise(() => Promise.race([importWithNode(url), tooSlow])).finally(
    cancel,
  );
  loaded.set(path, { text, version });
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
  if (/(Cannot find package|Invalid module) ['"](@\/|[~$])/.test(reason))
    return `${reason}. Node loads this file, and knows no alias of Vite's or TypeScript's. Import by a relative path.`;
  return reason;
}

/** The place is the innermost one that the stack names, in the file or in what it imports. */
function placeOf(error: unknown, files: string[]): { file: string; line: number; column?: number } | undefined {
  for (const frame of (stackOf(error) ?? "").split("\n")) {
    const file = files.find((path) => frame.includes(path) || frame.includes(pathToFileURL(path).pathname));
    const [, line, column = 1] = /:(\d+)(?::(\d+))?\)?$/.exec(frame) ?? [];
    if (file && line) return { file, line: Number(line), column: Number(column) };
  }
  return Object(error).name === "SyntaxError" ? syntaxErrorIn(files) : undefined;
}

export function importProblem(file: string, error: unknown): Problem {
  const files = importsStamp(file) ? [...sourcesOf(realpathSync(file)).keys()] : [];
  const { line = 1, column = 1, file: blamed = files[0] } = placeOf(error, files) ?? {};
  if (blamed === files[0]) return { ...fileError(file, `the code does not load: ${explain(error)}`), line, column };
  const message = `the code does not load: ${blamed}:${line}: ${explain(error)}. Mend that module, and restart the mock.`;
  return fileError(file, message);
}

/** The modules that a file imports, with their texts. */
function importsOf(file: string): [string, string][] {
  return [...sourcesOf(realpathSync(file))].slice(1);
}

/** It changes whenever a module that the file imports does. */
export function importsStamp(file: string): string {
  try {
    return fingerprint(JSON.stringify(importsOf(file)));
  } catch {
    // A file that cannot be read is reported when it is loaded.
    return "";
  }
}

function staleImports(file: string): Problem[] {
  return importsOf(file).flatMap(([path, text]) => {
    if (!firstTexts.has(path)) firstTexts.set(path, text);
    const message = `it imports ${path}, which has changed. Node keeps the first version of that, so restart the mock.`;
    return firstTexts.get(path) === text ? [] : warning(fileError(file, message));
  });
}

/** Never rejects. */
export async function readCodeFile(file: string, known: Known): Promise<FileReading> {
  try {
    const reading = readExport(file, await importDefault(file), known);
    return { ...reading, problems: [...reading.problems, ...staleImports(file)] };
  } catch (error) {
    return onlyProblems([importProblem(file, error)]);
  }
}
