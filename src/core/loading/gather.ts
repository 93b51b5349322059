import { fileError, type Problem, warning } from "../data/problem.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { type FileReading, HAR_FILE, onlyProblems } from "./read-file.js";

/** Joins the files of one folder. Of two that claim a name or a route, the first keeps it. */
export function gather(
  files: [file: string, reading: FileReading][],
  showFile: (file: string) => string = String,
): FileReading {
  const all = onlyProblems([]);
  const owners = new Map<string, string>();
  const claim = (key: string, file: string, what: string, fix: string): boolean => {
    const owner = owners.get(key);
    if (owner === undefined) owners.set(key, file);
    else all.problems.push(lenientWithHar(fileError(file, `${what} is taken by ${showFile(owner)}. ${fix}`)));
    return owner === undefined;
  };
  const harLast = files.toSorted(([a], [b]) => Number(HAR_FILE.test(a)) - Number(HAR_FILE.test(b)));
  for (const [file, { scenarios, stubs, threads, problems }] of harLast) {
    for (const problem of problems) all.problems.push(lenientWithHar(problem));
    for (const scenario of scenarios) {
      if (claim(`#${fold(scenario.name)}`, file, `the name "${scenario.name}"`, "Rename or delete one of them."))
        all.scenarios.push(scenario);
    }
    for (const stub of stubs) {
      if (claim(stub.key, file, `the route ${show(stub.name)}`, "Keep it in one of them.")) all.stubs.push(stub);
    }
    for (const thread of threads) {
      if (claim(`thread ${thread.id}`, file, `the thread ${show(thread.id)}`, "Give one of them another id."))
        all.threads.push(thread);
    }
  }
  return all;
}

/** A HAR file is a browser's export, which may lie in a folder for other reasons, so it never stops the mock. */
function lenientWithHar(problem: Problem): Problem {
  return HAR_FILE.test(problem.file ?? "") ? warning(problem) : problem;
}
