import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { folderOf, ROOT } from "./servers.js";

export function size() {
  const project = folderOf({ "package.json": "{}" });
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();
  const tarball = npm(ROOT, "pack", "--ignore-scripts", "--pack-destination", project).split("\n").at(-1);
  npm(project, "install", `./${tarball}`, "--no-audit", "--no-fund", "--prefer-offline");
  const files = readdirSync(join(project, "node_modules"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const installed = files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0) / 1e6;
  const browser = gzipSync(readFileSync(join(ROOT, "dist/esm/browser.js"))).length / 1000;
  return [
    ["Installed size, with dependencies", `${installed.toFixed(1)} MB`, "at most 20 MB", installed <= 20],
    ["Browser build, minified and gzipped", `${browser.toFixed(0)} KB`, "at most 150 KB", browser <= 150],
  ];
}
