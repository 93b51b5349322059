import { constants, copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { scenarioName } from "../../core/loading/read-file.js";
import { fold } from "../../core/text/keywords.js";
import { codeOf, reasonOf } from "../../core/text/messages.js";
import { listFiles, packagePath } from "../../node/files.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, Failure } from "../command-line/command.js";
import { print } from "../command-line/terminal.js";

function copyNew(from: string, to: string): boolean {
  try {
    copyFileSync(from, to, constants.COPYFILE_EXCL);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

export function init({ operands: [folder = "responses"] }: CliArgs): number {
  try {
    mkdirSync(folder, { recursive: true });
    // A second file of one name, even with another extension, would stop the folder from loading.
    const taken = new Map([...listFiles(folder).files.keys()].map((file) => [fold(scenarioName(file) ?? ""), file]));
    for (const name of readdirSync(packagePath("starters"))) {
      const existing = taken.get(scenarioName(name) ?? name);
      const wrote = !existing && copyNew(packagePath(`starters/${name}`), join(folder, name));
      print(oneLine(`${wrote ? "Wrote" : "Kept"} ${existing ?? join(folder, name)}`));
    }
    copyNew(packagePath("dist/scenario.schema.json"), join(folder, ".scenario.schema.json"));
  } catch (error) {
    throw new Failure(`Cannot write into "${folder}": ${reasonOf(error)}. Name a folder that you can write to.`);
  }
  const flag = folder === "responses" ? "" : " with --responses and this folder";
  print(`\nStart the mock${flag}, then ask your UI about "sso", "pricing" or a "refund".`);
  return 0;
}
