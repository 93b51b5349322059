import { existsSync, readFileSync } from "node:fs";
import type { Precompiled } from "../core/loading/precompiled.js";
import { fingerprint } from "../core/text/ids.js";
import { packagePath } from "../node/package.js";

/** The build's reading of each bundled file, by `keyOf`. A file that has been edited since is not in it. */
export type PrecompiledFiles = Record<string, Precompiled[]>;

export const PRECOMPILED_FILE = "dist/precompiled.json";

export function keyOf(relativePath: string, text: string): string {
  return `${relativePath} ${fingerprint(text)}`;
}

export function readPrecompiled(): PrecompiledFiles {
  const file = packagePath(PRECOMPILED_FILE);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}
