// Tests the projects in examples/ against the packed package: all of them, or those named as arguments.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findChromium } from "./chromium.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const EXAMPLES = join(ROOT, "examples");
const TARBALL = "agui-mock.tgz";
const env = {
  ...process.env,
  DO_NOT_TRACK: "1",
  STORYBOOK_DISABLE_TELEMETRY: "1",
  COPILOTKIT_TELEMETRY_DISABLED: "true",
};

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Through a shell, because npm is a batch file on Windows. No command here holds text from outside this file. */
function succeeds(command, cwd) {
  return spawnSync(command, { cwd, env, shell: true, stdio: "inherit" }).status === 0;
}

/** Packing runs the build. */
function pack() {
  rmSync(join(EXAMPLES, TARBALL), { force: true });
  if (!succeeds("npm pack --ignore-scripts=false --loglevel=warn --pack-destination=examples", ROOT)) return false;
  const { name, version } = manifestIn(ROOT);
  renameSync(join(EXAMPLES, `${name}-${version}.tgz`), join(EXAMPLES, TARBALL));
  return true;
}

function outcomeOf(folder) {
  // Left to itself, npm keeps an installed copy, or takes an older one from its cache by a lock file's hash.
  rmSync(join(folder, "node_modules", "agui-mock"), { recursive: true, force: true });
  // No example needs an install script, and some of those scripts report home.
  const flags = "--no-save --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  if (!succeeds(`npm install ${flags} ../${TARBALL}`, folder)) return "INSTALL FAILED";
  return succeeds("npm test", folder) ? "passed" : "TESTS FAILED";
}

function main(asked) {
  const all = readdirSync(EXAMPLES).filter((name) => existsSync(join(EXAMPLES, name, "package.json")));
  const unknown = asked.find((name) => !all.includes(name));
  if (unknown !== undefined) {
    console.error(`There is no example ${JSON.stringify(unknown)}. Name any of ${all.join(", ")}, or none for all.`);
    return 2;
  }
  const names = all.filter((name) => asked.length === 0 || asked.includes(name));
  if (names.some((name) => manifestIn(join(EXAMPLES, name)).devDependencies?.["@playwright/test"])) {
    env.CHROMIUM_PATH = findChromium();
  }
  if (!pack()) return 1;

  const results = names.map((name) => {
    console.log(`\n== examples/${name}`);
    const start = performance.now();
    return { name, outcome: outcomeOf(join(EXAMPLES, name)), seconds: (performance.now() - start) / 1000 };
  });
  console.log("\n== Summary");
  for (const { name, outcome, seconds } of results) {
    console.log(`${name.padEnd(16)}${outcome.padEnd(16)}${seconds.toFixed(0).padStart(4)} s`);
  }
  return results.every(({ outcome }) => outcome === "passed") ? 0 : 1;
}

process.exitCode = main(process.argv.slice(2));
