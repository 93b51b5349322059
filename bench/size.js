import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { folderOf, ROOT } from "./servers.js";

/** The gzipped bytes that a page loads at once, after a user's bundler has minified and split the browser build. */
function firstLoaded(project) {
  const { metafile } = buildSync({
    stdin: { contents: 'export * from "agui-mock/browser";', resolveDir: project },
    absWorkingDir: project,
    ...{ bundle: true, minify: true, splitting: true, format: "esm", outdir: "out", metafile: true },
  });
  const files = new Set(["out/stdin.js"]);
  for (const file of files) {
    for (const { path, kind } of metafile.outputs[file].imports) if (kind === "import-statement") files.add(path);
  }
  return [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(project, file))).length, 0);
}

export function size() {
  const project = folderOf({ "package.json": "{}" });
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();
  const tarball = npm(ROOT, "pack", "--ignore-scripts", "--pack-destination", project).split("\n").at(-1);
  npm(project, "install", `./${tarball}`, "--no-audit", "--no-fund", "--prefer-offline");
  const files = readdirSync(join(project, "node_modules"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const installed = files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0) / 1e6;
  const browser = firstLoaded(project) / 1000;
  return [
    ["Installed size, with dependencies", `${installed.toFixed(1)} MB`, "at most 22 MB", installed <= 22],
    ["Browser build, as first loaded", `${browser.toFixed(0)} KB`, "at most 160 KB", browser <= 160],
  ];
}
