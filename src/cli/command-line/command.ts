import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { didYouMean, reasonOf, show } from "../../core/text/messages.js";
import { readEnvFile } from "../../node/files.js";
/** Wrong use: exit 2. */
export class UsageError extends Error {}

/** A failure that the message explains: exit 1. */
export class Failure extends Error {}

export interface Flag {
  /** The value's name in help. Without one the flag is a switch. */
  value?: string;
  /** The variable that stands in for it. */
  variable?: string;
  repeatable?: true;
  description: string;
}

/** What the user gave, from the flags, the variables and the files, in that order of strength. */
export interface CliArgs {
  operands: string[];
  has(flag: string): boolean;
  /** The value, and the flag or variable that it came from. */
  one(flag: string): { value: string; source: string } | undefined;
  all(flag: string): string[];
  variable(name: string): string | undefined;
}

export interface Command {
  name: string;
  /** As in help: `[DIR]`. With a `…` there may be any number, and otherwise one for each word. */
  operands: string;
  description: string;
  flags: Record<string, Flag>;
  /** Help that needs the command's code. It comes after the flags. */
  moreHelp?(): Promise<string>;
  /** Each command's code is loaded only when it runs. Resolves to the exit code. */
  run(cli: CliArgs): Promise<number>;
}

function readVariables(file: string): NodeJS.Dict<string> {
  try {
    return readEnvFile(file);
  } catch (error) {
    throw new UsageError(`The --env file ${show(file)} cannot be read: ${reasonOf(error)}`);
  }
}

/** Reads a command's arguments. `envFile` is read if it exists. Throws a UsageError. */
export function readArgs(command: Command, args: string[], envFile: string | undefined): CliArgs {
  const { flags } = command;
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value }]) => [name, { type: value ? "string" : "boolean" } as const]),
  );
  // Strict mode is off, so that we can word the errors ourselves.
  const { tokens, positionals: operands } = parseArgs({ args, options, strict: false, tokens: true });
  const values = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    const known = Object.keys(flags).map((key) => `--${key}`);
    if (!flag) throw new UsageError(`Unknown flag ${rawName}.${didYouMean(rawName, known)}`);
    if (flag.value && (value === undefined || (!inlineValue && value.startsWith("--")))) {
      throw new UsageError(`${rawName} needs a value: ${rawName} ${flag.value}`);
    }
    if (!flag.value && value !== undefined)
      throw new UsageError(`${rawName} takes no value, but was given ${show(value)}.`);
    values.set(name, [...(values.get(name) ?? []), value ?? ""]);
  }
  const extra = command.operands.includes("…") ? undefined : operands[command.operands.match(/\S+/g)?.length ?? 0];
  if (extra !== undefined) throw new UsageError(`Unexpected argument ${show(extra)}.`);

  const files = [...(values.get("env") ?? []).toReversed(), ...(envFile && existsSync(envFile) ? [envFile] : [])];
  const layers = [process.env, ...files.map(readVariables)];
  const variable = (name: string): string | undefined => layers.map((layer) => layer[name]).find(Boolean);
  return {
    operands,
    variable,
    has: (flag) => values.has(flag),
    all: (flag) => values.get(flag) ?? [],
    one(flag) {
      const typed = values.get(flag)?.at(-1);
      if (typed !== undefined) return { value: typed, source: `--${flag}` };
      const source = flags[flag]?.variable;
      const value = source && variable(source);
      return source && value ? { value, source } : undefined;
    },
  };
}
