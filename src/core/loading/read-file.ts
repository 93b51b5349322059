import { EventType } from "@ag-ui/core";
import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { type Located, readJson, readYaml } from "../data/documents.js";
import { isRecord } from "../data/json.js";
import { fieldError, fileError, isError, type Problem, warning } from "../data/problem.js";
import { fields, validate } from "../data/validation.js";
import { disabled } from "../faults/answer.js";
import { faultKind } from "../faults/index.js";
import { turnsIn } from "../recordings/format.js";
import { readHar } from "../recordings/har.js";
import { readRecording } from "../recordings/load.js";
import { buildScenario, type Known } from "../scenarios/build.js";
import type { Scenario, ScenarioReading } from "../scenarios/scenario.js";
import { HELP } from "../scenarios/triggers.js";
import { kindOf } from "../steps/index.js";
import { readStubs, type Stub, WrittenRoutes } from "../stubs/stub.js";
import { cleanText } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { type DeclaredThread, readThreads, WrittenThread } from "../threads/declared.js";
import { readMarkdown } from "./markdown.js";

/** What a file gives the mock to serve, which is nothing if there is an error among the problems. */
export interface FileReading {
  scenarios: Scenario[];
  stubs: Stub[];
  threads: DeclaredThread[];
  problems: Problem[];
}

export function onlyProblems(problems: Problem[]): FileReading {
  return { scenarios: [], stubs: [], threads: [], problems };
}

function ofOne({ scenario, problems }: ScenarioReading): FileReading {
  return { ...onlyProblems(problems), scenarios: scenario ? [scenario] : [] };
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
  if (isStubFile(value)) return readStubFile(file, value, known);
  if (isOtherData(file, value)) {
    const fix = 'For an answer, give it "steps". To serve it, make it the "json" of a stub under "routes".';
    return onlyProblems([warning(fieldError([], `this file is ignored: it has no field of a scenario. ${fix}`))]);
  }
  const { scenario, errors } = buildScenario(name, file, value, known);
  return ofOne({ scenario, problems: errors });
}

/** A project may keep JSON of its own in a folder called responses. A file with a misspelled field is no such file. */
function isOtherData(file: string, value: unknown): boolean {
  if (!/\.json$/i.test(file)) return false;
  const isNear = (key: string): boolean =>
    SCENARIO_SIGNS.some((sign) => distance(key.toLowerCase(), sign) <= (sign.length > 4 ? 2 : 1));
  const isStep = (item: unknown): boolean =>
    isRecord(item) && kindOf(item) !== undefined && Object.keys(item).length === 1;
  return Array.isArray(value) ? !value.some(isStep) : !isStep(value) && !Object.keys(Object(value)).some(isNear);
}

const SCENARIO_SIGNS = ["steps", "when", "keywords", "respond", "routes", "threads"];

/** A file of stubs, of threads, or of both. */
export const StubFile = fields({
  $schema: z.string().optional(),
  description: z.string().nullish(),
  routes: WrittenRoutes.optional(),
  threads: z.record(z.string(), WrittenThread).optional(),
});

/** Beside a scenario's answer, "routes" is a slip for "when.routes". */
export function isStubFile(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && ("routes" in value || "threads" in value) && !("steps" in value) && !("respond" in value);
}

export function readStubFile(file: string, value: Record<string, unknown>, known: Known = {}): FileReading {
  const { routes = {}, threads: written = {}, ...rest } = value;
  const { stubs, errors } = readStubs(routes, file);
  const threads = readThreads(written, errors, known.scenarios);
  validate(StubFile, rest, [], errors);
  return errors.some(isError) ? onlyProblems(errors) : { scenarios: [], stubs, threads, problems: errors };
}

const fromRecording: Format = (name, file, text) => {
  const all = onlyProblems([]);
  let linesBefore = 0;
  for (const [index, turn] of turnsIn(text).entries()) {
    const { scenario, problems } = readRecording(index === 0 ? name : `${name}-${index + 1}`, file, turn);
    if (scenario) all.scenarios.push(scenario);
    all.problems.push(...problems.map(({ line = 1, ...problem }) => ({ ...problem, line: line + linesBefore })));
    linesBefore += turn.split("\n").length - 1;
  }
  return all.problems.some(isError) ? onlyProblems(all.problems) : all;
};

const fromHar: Format = (name, file, text, known) => {
  const { turns, problems } = readHar(text, (attached) => known.readBeside?.(file, attached));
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
    threads: [],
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
  // Playwright names the bodies that it keeps beside a HAR file after their hashes.
  return (
    /^[.#~]|^[\da-f]{40}\.(?!md|ya?ml)/.test(fileOrFolder) ||
    fileOrFolder === "node_modules" ||
    fileOrFolder === "__MACOSX"
  );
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
  // The keyword `disabled` switches follow-ups off whichever scenario answers, so a file of that name hides nothing.
  const taken = reading.scenarios.filter(({ name }) => faultKind(name) && faultKind(name) !== disabled);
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
