import { writeFileSync } from "node:fs";
import { reasonOf } from "../../core/text/messages.js";
import { formatJunit, prepareJunit, type TestCase } from "../../node/junit.js";
import { type CliArgs, UsageError } from "../command-line/command.js";

/** Returns what writes the report that `--junit` asks for. A file that cannot take it is refused before any work. */
export function junitWriterOf(cli: CliArgs, suite: string): (cases: TestCase[]) => void {
  const file = cli.one("junit")?.value;
  if (file === undefined) return () => {};
  try {
    prepareJunit(file);
  } catch (error) {
    throw new UsageError(reasonOf(error));
  }
  return (cases) => writeFileSync(file, formatJunit(suite, cases));
}
