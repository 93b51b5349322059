import { existsSync, readFileSync } from "node:fs";
import type { Prepared } from "../core/loading/precompiled.js";
import { fingerprint } from "../core/text/ids.js";
import { packagePath } from "../node/package.js";

/** The build's reading of each bundled file, by `keyOf`. A file that has been edited since is not in it. */
export type PreparedFiles = Record<string, Prepared[]>;

export const PREPARED_FILE = "dist/prepared.json";

export function keyOf(relativePath: string, text: string): string {
  return `${relativePath} ${fingerprint(text)}`;
}

export function readPrepared(): PreparedFiles {
  const file = packagePath(PREPARED_FILE);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}
