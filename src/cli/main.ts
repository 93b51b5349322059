import { codeOf, didYouMean, show } from "../core/text/messages.js";
import { oneLine } from "../node/log.js";
import { VERSION } from "../node/package.js";
import { LoadError } from "../node/scenario-store.js";
import { readArgs } from "./command-line/args.js";
import { Failure, UsageError } from "./command-line/command.js";
import { print } from "./command-line/terminal.js";
import { COMMANDS, SERVE } from "./commands/index.js";
import { helpFor } from "./help.js";

/** Runs a command and sets the exit code. `envFile` is read if it exists. */
export async function main(args: string[], envFile?: string): Promise<void> {
  // `agui-mock | head` must neither crash nor take the server down.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (codeOf(error) !== "EPIPE") throw error;
    });
  }
  const [first = "-"] = args;
  const named = COMMANDS.find(({ name }) => name === first);
  const flags = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  try {
    if (flags.includes("--help") || flags.includes("-h") || first === "help") return print(helpFor(named ?? SERVE));
    if (flags.includes("--version") || flags.includes("-v")) return print(VERSION);
    if (!named && !first.startsWith("-")) {
      throw new UsageError(
        `Unknown command ${show(first)}.${didYouMean(
          first,
          COMMANDS.map(({ name }) => name),
        )}`,
      );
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
