// No command replaces or removes a file that is not its own earlier output.
import { accessSync, constants, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { reasonOf } from "../core/text/messages.js";

/** A kind of file that a command writes. */
export interface OutputKind {
  /** As it reads after "is not", such as "an earlier report of the audit". */
  name: string;
  /** Whether a file with this content came from the command, in this release or an earlier one. */
  isOwn(content: Buffer): boolean;
}

/** Its message names the file and the fix. */
export class OutputError extends Error {}

function checkReplaceable(path: string, kind: OutputKind): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Error("it is a folder");
  // An empty file, a pipe or a device has nothing to lose.
  if (stats?.isFile() && stats.size > 0 && !kind.isOwn(readFileSync(path))) {
    throw new Error(`it is not ${kind.name}, and would be lost`);
  }
  if (!stats) mkdirSync(dirname(path), { recursive: true });
  accessSync(stats ? path : dirname(path), constants.W_OK);
}

/** Makes the file's folder, and throws an OutputError unless the file may be written. Call it before the work starts. */
export function prepareOutput(flag: string, path: string, kind: OutputKind): void {
  try {
    checkReplaceable(path, kind);
  } catch (error) {
    throw new OutputError(`${JSON.stringify(path)} cannot be written: ${reasonOf(error)}. Give ${flag} another path.`);
  }
}

/** Whether two paths lead to one existing file, through a link or another spelling. */
export function isSameFile(one: string, other: string): boolean {
  try {
    const [a, b] = [statSync(one, { bigint: true }), statSync(other, { bigint: true })];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}
