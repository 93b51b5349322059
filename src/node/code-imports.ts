// The modules that a code scenario imports from its own project. Node says nothing of them, so they are read here.
import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"']+)["']/g;

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The texts of a file and of all that it imports by a relative path, by their paths. */
export function sourcesOf(file: string): Map<string, string> {
  const sources = new Map([[file, ""]]);
  for (const path of sources.keys()) {
    const text = readFileSync(path, "utf8");
    sources.set(path, text);
    for (const [, address = ""] of text.matchAll(RELATIVE_IMPORT)) {
      const found = [address, `${address}.js`].map((name) => resolve(dirname(path), name)).find(isFile);
      if (found && !sources.has(found)) sources.set(found, "");
    }
  }
  return sources;
}

/** A module's SyntaxError has no place in it, but `node --check` prints one. */
export function syntaxErrorIn(files: string[]): { file: string; line: number } | undefined {
  for (const file of files.filter((path) => /\.[cm]?js$/.test(path))) {
    const { stderr } = spawnSync(process.execPath, ["--check", file], { encoding: "utf8", timeout: 5000 });
    const line = /^\S.*:(\d+)$/m.exec(stderr ?? "")?.[1];
    if (line && stderr.includes("SyntaxError")) return { file, line: Number(line) };
  }
  return undefined;
}
