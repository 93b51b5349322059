import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { reasonOf, show } from "../../core/text/messages.js";
import { type TestCase, writeJunit } from "../../node/junit.js";
import { type CliArgs, UsageError } from "../command-line/command.js";

/** Returns what writes the report that `--junit` asks for. A file that cannot take it is refused before any work. */
export function junitWriterOf(cli: CliArgs, suite: string): (cases: TestCase[]) => void {
  const file = cli.one("junit")?.value;
  if (file === undefined) return () => {};
  try {
    // With the flag's value forgotten, the file is a capture that was meant to be checked.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() && !/^\s*(<|$)/.test(readFileSync(file, "utf8")))
      throw new Error("it holds something else");
    mkdirSync(dirname(file), { recursive: true });
    // An earlier report must not be taken for this one if the command fails.
    writeFileSync(file, "");
  } catch (error) {
    throw new UsageError(
      `--junit ${show(file)} cannot be written: ${reasonOf(error)}. Name a file such as report.xml.`,
    );
  }
  return (cases) => writeJunit(file, suite, cases);
}
