import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { didYouMean, reasonOf, show } from "../../core/text/messages.js";
import { readEnvFile } from "../../node/files.js";
import { type CliArgs, type Command, UsageError } from "./command.js";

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
  // Not strict, so that the errors can be ours.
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
  if (operands.length > command.mostOperands) {
    throw new UsageError(`Unexpected argument ${show(operands[command.mostOperands])}.`);
  }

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
