import { codeOf, didYouMean, reasonOf, show } from "../core/text/messages.js";
import { VERSION } from "../node/files.js";
import { oneLine } from "../node/log.js";
import { LoadError } from "../node/scenario-store.js";
import { type Command, Failure, readArgs, UsageError } from "./command-line/command.js";
import { columns, print } from "./command-line/terminal.js";
import { COMMANDS, SERVE } from "./commands/index.js";

export function helpFor(command: Command): string {
  const flags = Object.entries(command.flags).map(([name, { value, variable, repeatable, description }]) => {
    const notes = [repeatable && " Repeatable.", variable && ` Variable: ${variable}.`].filter(Boolean).join("");
    return [`--${name} ${value ?? ""}`, description + notes] as const;
  });
  const options = `Flags:\n${columns([...flags, ["--help", "Show this help."], ["--version", "Show the version."]])}`;
  if (command !== SERVE) {
    return [
      `Usage: agui-mock ${command.name} [flags] ${command.operands}`.trimEnd(),
      command.description,
      options,
    ].join("\n\n");
  }
  return [
    "Usage: agui-mock [command] [flags]",
    "A mock AG-UI backend for frontend work.",
    `Commands:\n${columns(COMMANDS.map(({ name, operands, description }) => [`${name} ${operands}`, description]))}`,
    options,
    "Every command has its own --help.",
  ].join("\n\n");
}

/** These run until they are stopped, and what they print is a log. */
const SERVERS = [SERVE.name, "record"];
/** The milliseconds that an unread log, or a timer in a code file, may keep a finished command alive. */
const LINGER = 500;

/** Runs a command and sets the exit code. `envFile` is read if it exists. */
export async function main(args: string[], envFile?: string): Promise<void> {
  const named = COMMANDS.find(({ name }) => name === args[0]);
  const isServer = SERVERS.includes((named ?? SERVE).name);
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    // Neither `agui-mock | head` nor a full disk may take the server down.
    if (isServer || codeOf(error) === "EPIPE") return;
    process.stderr.write(`The output cannot be written: ${reasonOf(error)}. Send it elsewhere.\n`);
    process.exit(1);
  });
  await runCommand(named, args, envFile);
  // A slow reader must get all of a result, but a log is not worth waiting for.
  const mustFlush = !isServer || !!process.exitCode;
  setInterval(() => {
    if (!mustFlush || process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
  }, LINGER).unref();
}

async function runCommand(named: Command | undefined, args: string[], envFile: string | undefined): Promise<void> {
  const [first = "-"] = args;
  const flags = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  try {
    if (flags.includes("--help") || flags.includes("-h") || first === "help") {
      return print([helpFor(named ?? SERVE), await named?.moreHelp?.()].filter(Boolean).join("\n\n"));
    }
    if (flags.includes("--version") || flags.includes("-v")) return print(VERSION);
    if (!named && !first.startsWith("-")) {
      const names = COMMANDS.map(({ name }) => name);
      throw new UsageError(`Unknown command ${show(first)}.${didYouMean(first, names)}`);
    }
    const command = named ?? SERVE;
    process.exitCode = await command.run(readArgs(command, args.slice(named ? 1 : 0), envFile));
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof Failure || error instanceof LoadError)) throw error;
    const lines = error instanceof LoadError ? error.lines : [error.message];
    if (error instanceof UsageError) lines.push(`See: agui-mock ${named ? `${named.name} ` : ""}--help`);
    process.stderr.write(`${lines.map(oneLine).join("\n")}\n`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
