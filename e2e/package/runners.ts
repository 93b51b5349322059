import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { cli } from "../../test/support/cli.js";
import { ROOT } from "../../test/support/files.js";
import { installed } from "../support/installed.js";

const TOOLS = ["@ag-ui/client", "happy-dom", "jest", "jest-environment-jsdom", "jest-fixed-jsdom", "jsdom"];

/** A folder in the project where the package is installed, with these files, checks.cjs and the test runners. */
export function userTests(project, name, files) {
  const folder = join(project, name);
  mkdirSync(join(folder, "node_modules/@ag-ui"), { recursive: true });
  for (const tool of TOOLS) symlinkSync(installed(tool), join(folder, "node_modules", tool), "junction");
  // Vitest looks for jsdom beside itself, so e2e/ installs a copy of its own.
  symlinkSync(installed("users-vitest"), join(folder, "node_modules/vitest"), "junction");
  cpSync(join(ROOT, "e2e/package/user/checks.cjs"), join(folder, "checks.cjs"));
  for (const [file, text] of Object.entries({ "package.json": "{}", ...files })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

/** Vitest and Jest give the same JSON report. Every file must pass, with nothing on stderr but Jest's own summary. */
async function expectToPass(cwd, program, flags, files) {
  const { code, stdout, stderr } = await cli([...flags, "--testTimeout=30000"], { cwd, program });
  expect(stdout, stderr).toMatch(/^\{/);
  const { testResults } = JSON.parse(stdout);
  const failures = testResults.flatMap(({ name, message, assertionResults }) => [
    ...assertionResults.flatMap(({ status, fullName, failureMessages }) =>
      status === "passed" ? [] : [`${name}: ${fullName}: ${failureMessages}`],
    ),
    ...(assertionResults.length === 0 ? [`${name}: ${message}`] : []),
  ]);
  expect(failures).toEqual([]);
  expect([code, testResults.length], stderr).toEqual([0, files]);
  expect(stderr).not.toMatch(/warn|did not exit/i);
}

export function expectVitestToPass(cwd, files) {
  const flags = ["run", "--globals", "--reporter=json", "--maxWorkers=2"];
  return expectToPass(cwd, "node_modules/vitest/vitest.mjs", flags, files);
}

export function expectJestToPass(cwd, files) {
  const flags = ["--json", "--runInBand", "--no-watchman", "--cacheDirectory=node_modules/.cache"];
  return expectToPass(cwd, "node_modules/jest/bin/jest.js", flags, files);
}
