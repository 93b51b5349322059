import { type Located, readJson, readYaml } from "../data/documents.js";
import { isRecord } from "../data/json.js";
import { fieldError, fileError, isError, type Problem } from "../data/problem.js";
import { faultKind } from "../faults/index.js";
import { readRecording } from "../recordings/load.js";
import { checkBranches } from "../scenarios/check-branches.js";
import { createScenario, type Scenario, type ScenarioReading } from "../scenarios/scenario.js";
import { validateScenario } from "../scenarios/schema.js";
import { HELP } from "../scenarios/triggers.js";
import { allSteps } from "../steps/index.js";
import { cleanText } from "../text/encoding.js";
import { fold } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";

/** The names that are loaded already. A list that is left out is not checked against. */
export interface Known {
  /** Folded names. They are triggers too. */
  scenarios?: ReadonlySet<string>;
  fixtures?: ReadonlySet<string>;
}

type IsTrigger = (name: string) => boolean;
type Format = (name: string, file: string, text: string, known: Known) => ScenarioReading;

const fromData =
  (read: (file: string, text: string, isTrigger: IsTrigger) => Located): Format =>
  (name, file, text, known) => {
    const isTrigger: IsTrigger = (tag) => !!faultKind(tag) || fold(tag) === HELP || !!known.scenarios?.has(fold(tag));
    const { value, problems, locate } = read(file, text, isTrigger);
    if (problems.some(isError)) return { problems };
    const { scenario, errors } = buildScenario(name, file, value, known);
    return { scenario, problems: [...problems, ...errors.map(locate)] };
  };

export const RECORDING_FILE = /\.(jsonl|sse)$/i;
/** A `.json` file that begins like this is a recording. */
export const EVENT_LIST = /^\s*\[\s*\{[^[]*?"(type|aguiMockRecording)"/;

/** How each file extension is read. */
const FORMATS = new Map<string, Format>([
  ["md", fromData(readMarkdown)],
  ["yaml", fromData(readYaml)],
  ["yml", fromData(readYaml)],
  ["json", fromData((file, text) => readJson(file, text))],
  ["jsonl", readRecording],
  ["sse", readRecording],
]);

/** Hidden files, and what editors and merges leave beside a file: `.#a.md`, `#a.md#`, `~$a.md`, `a.md~`, `a.md.swp`. */
export function isIgnored(fileOrFolder: string): boolean {
  return /^[.#~]/.test(fileOrFolder) || fileOrFolder === "node_modules" || fileOrFolder === "__MACOSX";
}

function split(file: string): { name: string; format: Format | undefined } {
  const base = file.split(/[\\/]/).at(-1) ?? "";
  const dot = base.lastIndexOf(".");
  const skipped = dot < 1 || isIgnored(base) || /^readme\.md$|\.schema\.json$/i.test(base);
  const name = base.slice(0, Math.max(dot, 0)).normalize("NFC");
  return { name, format: skipped ? undefined : FORMATS.get(base.slice(dot + 1).toLowerCase()) };
}

/** The name of the scenario in a file, or undefined if it is not a scenario file. */
export function scenarioName(file: string): string | undefined {
  const { name, format } = split(file);
  return format && name;
}

export function readScenario(file: string, text: string, known: Known = {}): ScenarioReading {
  const { name, format } = split(file);
  if (!format) {
    const extensions = [...FORMATS.keys()].map((extension) => `.${extension}`).join(", ");
    return { problems: [fileError(file, `this is not a scenario file. Its name must end in one of ${extensions}.`)] };
  }
  const clean = cleanText(text);
  if (clean.trim() === "")
    return { problems: [fileError(file, "the file is empty. Write the answer in it, or delete it.")] };
  if (clean.includes("\0")) return { problems: [fileError(file, "the file is not text. Save it as UTF-8.")] };
  const isEventList = /\.json$/i.test(file) && EVENT_LIST.test(clean);
  const reading = (isEventList ? readRecording : format)(name, file, clean, known);
  if (faultKind(name)) {
    const message = `#${name} now picks this scenario, and not the fault of that name. Rename the file to have both.`;
    reading.problems.push({ ...fileError(file, message), severity: "warning" });
  }
  return reading;
}

/** Checks a value's shape, then the protocol order of its every branch. */
export function buildScenario(
  name: string,
  source: string,
  value: unknown,
  known: Known = {},
): { scenario?: Scenario; errors: Problem[] } {
  const { definition, errors } = validateScenario(value);
  if (!definition) return { errors };
  const scenario = createScenario(name, source, definition);
  const broken = checkBranches(scenario.script);
  for (const { step, path } of allSteps(definition)) {
    if (!("ui" in step) || !known.fixtures || known.fixtures.has(step.ui)) continue;
    const hint = didYouMean(step.ui, known.fixtures) || " Add a folder for it under ui/.";
    broken.push(fieldError(path, `unknown fixture ${show(step.ui)}.${hint}`));
  }
  return broken.length > 0 ? { errors: broken } : { scenario, errors };
}

/** The front matter's fields, with the text below it as the only step. */
function readMarkdown(file: string, text: string, isTrigger: IsTrigger): Located {
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0] ?? "";
  const closing = opening ? /^(?:---|\.\.\.)[ \t]*$/m.exec(text.slice(opening.length)) : undefined;
  const end = closing ? opening.length + closing.index : 0;
  // The opening line is YAML too, so lines count from the top of the file.
  const located = readYaml(file, text.slice(0, end), isTrigger);
  const refuse = (problem: Problem): Located => ({ ...located, problems: [problem] });
  const front = located.value ?? {};
  const answer = text
    .slice(closing ? end + closing[0].length : 0)
    .replace(/^\s*\n/, "")
    .trimEnd();

  if (located.problems.some(isError)) return located;
  if (opening && !closing)
    return refuse(fileError(file, 'the front matter is not closed. End it with a line of "---".'));
  if (!isRecord(front)) {
    return refuse(
      fileError(file, 'the front matter must be fields such as "description: …". For a rule at the top, write "***".'),
    );
  }
  if ("steps" in front) {
    return refuse(
      located.locate(
        fieldError(["steps"], '"steps" cannot be used in Markdown, whose text is the answer. Use a .yaml file.'),
      ),
    );
  }
  if (answer === "") return refuse(fileError(file, "there is no text below the front matter. Write the answer there."));
  return { ...located, value: { ...front, steps: [{ text: answer }] } };
}
