import { createLog } from "../../node/log.js";

const said = new Set<string>();

/** Warns once of a variable that seems to be meant for another program. */
export function sayIgnored(problem: string): void {
  if (!said.has(problem)) createLog("warn")("warn", `${problem} It is ignored.`);
  said.add(problem);
}
