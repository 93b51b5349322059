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
  /** As in help: `[DIR]`. */
  operands: string;
  mostOperands: number;
  description: string;
  flags: Record<string, Flag>;
  /** Each command's code is loaded only when it runs. Resolves to the exit code. */
  run(cli: CliArgs): Promise<number>;
}
