// Builds dist/ again if anything in src/ has changed since the last build.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const changedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// The build writes this file last.
const builtAt = changedAt("dist/cjs/package.json");
const sources = readdirSync(join(ROOT, "src"), { recursive: true });

if (sources.some((path) => changedAt(join("src", path)) > builtAt)) {
  console.error("The source has changed since the last build. Building…");
  const { spawnSync } = await import("node:child_process");
  // The build's output goes to standard error, because a command's own output may be piped.
  const { status } = spawnSync(process.execPath, ["scripts/build.js"], { cwd: ROOT, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(1);
}
