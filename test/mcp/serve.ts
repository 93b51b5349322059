import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { startMock } from "../../src/index.js";
import { BIN } from "../support/cli.js";
import { ROOT } from "../support/files.js";

/** The files of the bundled `ui/` folder. */
export function bundledFiles(): Map<string, string> {
  const folder = join(ROOT, "responses/ui");
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]));
}

export interface Served {
  url: string;
  close(): Promise<void>;
}

export function serve(): Promise<Served> {
  return startMock({ host: "127.0.0.1", logLevel: "silent", responses: [] });
}

export const STDIO = { command: process.execPath, args: [BIN, "mcp"] };
