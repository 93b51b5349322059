import { relative, sep } from "node:path";
import { formatProblem, isError } from "../src/core/data/problem.js";
import { keyOf, type PrecompiledFiles } from "../src/core/loading/precompiled.js";
import { readText } from "../src/node/files.js";
import { bundledFolder } from "../src/node/responses-folder.js";

export { scenarioJsonSchema } from "../src/core/loading/json-schema.js";
export { PRECOMPILED_FILE } from "../src/core/loading/precompiled.js";

/** Reads and checks the bundled files with the product's own code, for the build. */
export function precompileResponses(): {
  files: PrecompiledFiles;
  fixtures: string[];
  fixtureFiles: Record<string, string>;
} {
  const folder = bundledFolder("responses", {});
  folder.scan([]);
  // Someone's half-written file must not fail `npm install`. It is left out, and the mock reports it when it starts.
  for (const problem of folder.problems) console.warn(formatProblem(problem));
  const isUiBroken = folder.ui.read().problems.some(isError);
  const files: PrecompiledFiles = {};
  for (const scenario of folder.scenarios) {
    const { name, source, script } = scenario;
    const hasProblem = folder.problems.some(({ file }) => file === source);
    if (!script || hasProblem || (isUiBroken && folder.ui.holds(source))) continue;
    const key = keyOf(relative("responses", source).replaceAll(sep, "/"), readText(source));
    files[key] = [...(files[key] ?? []), { name, definition: script.definition }];
  }
  return { files, fixtures: folder.ui.names, fixtureFiles: Object.fromEntries(folder.ui.read().files) };
}
