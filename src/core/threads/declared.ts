// Threads that a file or an option declares, so that an app opens on conversations that are already there.
import * as z from "zod";
import { isRecord } from "../data/json.js";
import { fieldError, type Path, type Problem } from "../data/problem.js";
import { fields, showPath, validate } from "../data/validation.js";
import { faultKind } from "../faults/index.js";
import { fold } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";

const MOST_TURNS = 1000;
const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60 };
const AGE = /^(\d{1,5}(?:\.\d+)?) ?([mhd])$/i;

const Prompt = z.union(
  [z.string().regex(/\S/, "a prompt that is not empty"), z.number()],
  "a prompt, or { prompt, answer }",
);
const TIMES = `a whole number from 1 to ${MOST_TURNS}`;
const LongTurn = fields({
  prompt: Prompt,
  answer: z.string("Markdown text in quotes").optional().describe("Said in place of what a scenario would say."),
  times: z.int(TIMES).min(1, TIMES).max(MOST_TURNS, TIMES).optional().describe("How often the turn is repeated."),
});

const FIELDS = {
  name: z.string("a name in quotes").optional(),
  agent: z.string().optional().describe('Default: "default".'),
  age: z
    .string("an age such as 5m, 2h or 3d")
    .regex(AGE, "an age such as 5m, 2h or 3d")
    .optional()
    .describe("The time since its last change."),
};

/** For the editor's schema. Each turn is read by its own schema, so that an error names the field at fault. */
export const WrittenThread = fields({ ...FIELDS, turns: z.array(z.union([Prompt, LongTurn])) });
const LooseThread = fields({ ...FIELDS, turns: z.array(z.unknown(), "a list of prompts") });

/** Threads by their ids. */
export type DeclaredThreads = Record<string, z.output<typeof WrittenThread>>;

export interface DeclaredTurn {
  prompt: string;
  answer?: string;
}

export interface DeclaredThread {
  id: string;
  name: string | null;
  agent: string;
  /** In milliseconds. */
  age: number;
  turns: DeclaredTurn[];
}

/** `names` are the scenarios' folded names, if they are known. */
function promptMistake({ prompt, answer }: DeclaredTurn, names?: ReadonlySet<string>): string | undefined {
  if (answer !== undefined) return undefined;
  const tags = Array.from(prompt.matchAll(/(?<!\S)#([\p{L}][\p{L}\p{N}_-]*)/gu), ([, tag = ""]) => fold(tag));
  const fault = tags.find((tag) => faultKind(tag) && !names?.has(tag));
  if (fault) return `has the fault #${fault}, but a declared turn is played whole. Leave it out.`;
  const [first] = tags;
  const isKnown = !names || !first || names.has(first) || ["help", "tool"].includes(first);
  if (isKnown || !prompt.trimStart().startsWith("#")) return undefined;
  return `names the scenario ${show(first)}, which does not exist.${didYouMean(first, names) || " Add it, or give the turn an answer."}`;
}

function readTurn(value: unknown, path: Path, errors: Problem[], names?: ReadonlySet<string>): DeclaredTurn[] {
  const given = isRecord(value)
    ? validate(LongTurn, value, path, errors)
    : { prompt: validate(Prompt, value, path, errors) };
  if (given?.prompt === undefined) return [];
  const { prompt, answer, times = 1 } = { answer: undefined, times: undefined, ...given };
  const turn = { prompt: String(prompt), answer };
  const mistake = promptMistake(turn, names);
  if (mistake) errors.push(fieldError(path, `${showPath(path)} ${mistake}`));
  return Array.from({ length: times }, () => turn);
}

/** Reads the `threads` of a file or an option. */
export function readThreads(value: unknown, errors: Problem[], names?: ReadonlySet<string>): DeclaredThread[] {
  const written = validate(z.record(z.string(), z.unknown()), value, ["threads"], errors) ?? {};
  return Object.entries(written).flatMap(([id, given]) => {
    const path = ["threads", id];
    const thread = validate(LooseThread, given, path, errors);
    if (!thread) return [];
    const turns = thread.turns.flatMap((turn, index) => readTurn(turn, [...path, "turns", index], errors, names));
    if (turns.length > MOST_TURNS)
      errors.push(
        fieldError(
          path,
          `the thread ${show(id)} has ${turns.length} turns, and the limit is ${MOST_TURNS}. Leave some out.`,
        ),
      );
    const [, amount = 0, unit = "m"] = AGE.exec(thread.age ?? "") ?? [];
    const age = Math.round(Number(amount) * (MINUTES[unit.toLowerCase()] ?? 1) * 60_000);
    return [{ id, name: thread.name ?? null, agent: thread.agent ?? "default", age, turns }];
  });
}
