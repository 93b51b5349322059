import { EventType } from "@ag-ui/core";
import { type Located, readJson, readYaml } from "../data/documents.js";
import { isRecord } from "../data/json.js";
import { fileError, isError, type Problem, warning } from "../data/problem.js";
import { validate } from "../data/validation.js";
import { faultKind } from "../faults/index.js";
import { readHar } from "../recordings/har.js";
import { readRecording } from "../recordings/load.js";
import { buildScenario, type Known } from "../scenarios/build.js";
import type { Scenario, ScenarioReading } from "../scenarios/scenario.js";
import { HELP } from "../scenarios/triggers.js";
import { readStubs, type Stub, StubFile } from "../stubs/stub.js";
import { cleanText } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { readMarkdown } from "./markdown.js";

/** What a file gives the mock to serve, which is nothing if there is an error among the problems. */
export interface FileReading {
  scenarios: Scenario[];
  stubs: Stub[];
  problems: Problem[];
}

export function onlyProblems(problems: Problem[]): FileReading {
  return { scenarios: [], stubs: [], problems };
}

function ofOne({ scenario, problems }: ScenarioReading): FileReading {
  return { scenarios: scenario ? [scenario] : [], stubs: [], problems };
}

type IsTrigger = (name: string) => boolean;
type Format = (name: string, file: string, text: string, known: Known) => FileReading;

const fromData =
  (read: (file: string, text: string, isTrigger: IsTrigger) => Located): Format =>
  (name, file, text, known) => {
    const isTrigger: IsTrigger = (tag) => !!faultKind(tag) || fold(tag) === HELP || !!known.scenarios?.has(fold(tag));
    const { value, problems, locate } = read(file, text, isTrigger);
    if (problems.some(isError)) return onlyProblems(problems);
    const reading = readValue(name, file, value, known);
    // A keyword or a pattern that can never match has a warning of its own, which says more.
    const toldLines = reading.problems
      .filter((one) => !isError(one) && one.path?.[0] === "when")
      .map((one) => locate(one).line);
    const untold = problems.filter(({ line }) => !toldLines.includes(line));
    return { ...reading, problems: [...untold, ...reading.problems.map(locate)] };
  };

function readValue(name: string, file: string, value: unknown, known: Known): FileReading {
  if (isStubFile(value)) return readStubFile(file, value);
  const { scenario, errors } = buildScenario(name, file, value, known);
  return ofOne({ scenario, problems: errors });
}

/** Beside a scenario's answer, "routes" is a slip for "when.routes". */
export function isStubFile(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && "routes" in value && !("steps" in value) && !("respond" in value);
}

export function readStubFile(file: string, value: Record<string, unknown>): FileReading {
  const { stubs, errors } = readStubs(value.routes, file);
  validate(StubFile, { ...value, routes: {} }, [], errors);
  return errors.some(isError) ? onlyProblems(errors) : { scenarios: [], stubs, problems: errors };
}

const fromRecording: Format = (name, file, text) => ofOne(readRecording(name, file, text));

const fromHar: Format = (name, file, text) => {
  const { turns, problems } = readHar(text);
  const readings = turns.map(({ recording }, index) =>
    readRecording(turns.length === 1 ? name : `${name}-${index + 1}`, file, recording),
  );
  // The lines of a turn's recording are not the file's.
  const ofTurns = readings.flatMap((reading, index) =>
    reading.problems.map(({ message }) => fileError(file, `turn ${index + 1}: ${message}`)),
  );
  const placed = problems.map((problem) => ({ line: 1, column: 1, ...problem, file }));
  return {
    scenarios: readings.flatMap(({ scenario }) => scenario ?? []),
    stubs: [],
    problems: [...placed, ...ofTurns].map(warning),
  };
};

export const RECORDING_FILE = /\.(jsonl|sse)$/i;
export const HAR_FILE = /\.har$/i;
/** A `.json` file that begins like this is a recording, or else a list of other data. */
const EVENT_LIST = /^\s*\[\s*\{[^[]*?"(type|aguiMockRecording)"/;
/** A miswritten type counts too, because an illegal recording is still a recording. */
const SOME_EVENT = new RegExp(
  `"aguiMockRecording"|"type"\\s*:\\s*"(${Object.values(EventType).join("|").replaceAll("_", "_?")})"`,
  "i",
);

const fromJson: Format = (name, file, text, known) => {
  if (!EVENT_LIST.test(text)) return fromData((file, text) => readJson(file, text))(name, file, text, known);
  if (SOME_EVENT.test(text)) return fromRecording(name, file, text, known);
  const fix = 'To serve it, make it the "json" of a stub under "routes". Otherwise move it out of the folder.';
  return onlyProblems([warning(fileError(file, `this file is ignored: its list holds no AG-UI event. ${fix}`))]);
};

/** Running a module takes Node or a bundler, so its text alone gives nothing. */
const fromCodeText: Format = (_, file) =>
  onlyProblems([
    warning(fileError(file, 'this file is ignored: it is code, but was given as text. Leave out "?raw".')),
  ]);

const CODE_ENDINGS = ["scenario.js", "scenario.mjs", "scenario.ts"];

/** How each ending is read. */
const FORMATS = new Map<string, Format>([
  ["md", fromData(readMarkdown)],
  ["yaml", fromData(readYaml)],
  ["yml", fromData(readYaml)],
  ["json", fromJson],
  ["jsonl", fromRecording],
  ["sse", fromRecording],
  ["har", fromHar],
  ...CODE_ENDINGS.map((ending) => [ending, fromCodeText] as const),
]);

export const EXTENSIONS = [...FORMATS.keys()].map((ending) => `.${ending}`).join(", ");

/** Hidden files, and what editors and merges leave beside a file: `.#a.md`, `#a.md#`, `~$a.md`. */
export function isIgnored(fileOrFolder: string): boolean {
  return /^[.#~]/.test(fileOrFolder) || fileOrFolder === "node_modules" || fileOrFolder === "__MACOSX";
}

export function baseName(file: string): string {
  return file.split(/[\\/]/).at(-1) ?? "";
}

function split(file: string): { name: string; format: Format | undefined } {
  const base = baseName(file);
  const ending = [...FORMATS.keys()].find((known) => base.toLowerCase().endsWith(`.${known}`));
  if (!ending || isIgnored(base) || /^readme\.md$|\.schema\.json$/i.test(base)) return { name: "", format: undefined };
  return { name: base.slice(0, -ending.length - 1).normalize("NFC"), format: FORMATS.get(ending) };
}

/** The name of the scenario in a file, or undefined if it is not a file that is read. */
export function scenarioName(file: string): string | undefined {
  const { name, format } = split(file);
  return format && name;
}

export function isCodeFile(file: string): boolean {
  return split(file).format === fromCodeText;
}

function withNameWarnings(file: string, reading: FileReading): FileReading {
  const taken = reading.scenarios.filter(({ name }) => faultKind(name));
  const problems = taken.map(({ name }) =>
    fileError(file, `#${name} now picks this scenario, and not the fault of that name. Rename the file to have both.`),
  );
  return { ...reading, problems: [...reading.problems, ...problems.map(warning)] };
}

export function readFile(file: string, text: string, known: Known = {}): FileReading {
  const { name, format } = split(file);
  const refuse = (message: string): FileReading => onlyProblems([fileError(file, message)]);
  if (!format) return refuse(`this is not a scenario file. Its name must end in one of ${EXTENSIONS}.`);
  const clean = cleanText(text);
  if (clean.trim() === "") return refuse("the file is empty. Write the answer in it, or delete it.");
  if (clean.includes("\0")) return refuse("the file is not text. Save it as UTF-8.");
  return withNameWarnings(file, format(name, file, clean, known));
}

/** As `readFile`, for a file with one scenario. */
export function readScenario(file: string, text: string, known: Known = {}): ScenarioReading {
  const { scenarios, problems } = readFile(file, text, known);
  return { scenario: scenarios[0], problems };
}

/** Reads the default export of a code file. */
export function readExport(file: string, value: unknown, known: Known = {}): FileReading {
  const { scenario, errors } = buildScenario(split(file).name, file, value, known);
  const problems = errors.map((error) => ({ ...error, file, line: 1, column: 1 }));
  return withNameWarnings(file, ofOne({ scenario, problems }));
}
