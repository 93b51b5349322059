// Has Biome check that the folders of src/ import each other in one direction only.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";

/** A folder may import only from the rows above its own. One that is not listed can neither import nor be imported. */
const LAYERS = [
  ["core/text"],
  ["core/data"],
  ["core/arguments"],
  ["core/protocol"],
  ["core/credentials", "core/conversation"],
  ["core/routes"],
  ["core/stream"],
  ["core/faults", "core/request-rules"],
  ["core/responders", "core/threads"],
  ["core/steps", "core/clients"],
  ["core/scenarios"],
  ["core/conversation/position"],
  ["core/recordings", "core/fixtures", "core/stubs"],
  ["core/loading"],
  ["core/copilotkit"],
  ["core/engine"],
  ["node"],
  ["features/audit/page", "features/upstream"],
  ["features/audit/report"],
  ["features/audit/driver"],
  ["features/audit/comparing"],
  ["features/audit/checks"],
  ["features/audit", "features/record", "features/check", "features/llm", "features/mcp", "features/mcp/client"],
  ["server/http", "features/contract"],
  ["server/console"],
  ["server"],
  ["library", "browser", "cli/command-line", "console/client"],
  ["cli/settings", "console/widgets"],
  ["cli/commands", "console/stream", "console/fixtures"],
  ["console/try"],
  ["console/runs", "console/catalogue"],
  ["cli", "console", "."],
];

function ruleFor(folder) {
  const row = LAYERS.findIndex((folders) => folders.includes(folder));
  const allowed = LAYERS.slice(0, Math.max(0, row))
    .flat()
    .map((other) => `!${posix.relative(folder, other).replace(/^(?!\.)/, "./")}/*`);
  const message = `${posix.join("src", folder)} may import only from the rows above it in scripts/layers.js.`;
  const patterns = [{ group: ["../**", "./*/**", ...allowed], message }];
  return {
    includes: [`**/${posix.join("src", folder)}/*`],
    linter: { rules: { style: { noRestrictedImports: { level: "error", options: { patterns } } } } },
  };
}

const folders = new Set(
  readdirSync("src", { recursive: true }).map((path) => posix.dirname(path.replaceAll("\\", "/"))),
);
const scratch = mkdtempSync(".layers-");
writeFileSync(join(scratch, "biome.json"), JSON.stringify({ overrides: [...folders].map(ruleFor) }));
const biome = ["node_modules/@biomejs/biome/bin/biome", "lint", "--only=style/noRestrictedImports"];
const { status } = spawnSync(process.execPath, [...biome, `--config-path=${scratch}`, "src"], { stdio: "inherit" });
rmSync(scratch, { recursive: true });
process.exitCode = status ?? 1;
