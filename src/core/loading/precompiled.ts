import type { CheckedDefinition } from "../scenarios/schema.js";
import { fingerprint } from "../text/ids.js";

/** A bundled scenario that the build has read and checked, so that start-up need not. */
export interface Precompiled {
  name: string;
  definition: CheckedDefinition;
}

/** The build's reading of each bundled file, by `keyOf`. A file that has been edited since is not in it. */
export type PrecompiledFiles = Record<string, Precompiled[]>;

export const PRECOMPILED_FILE = "dist/precompiled.json";

export function keyOf(relativePath: string, text: string): string {
  return `${relativePath} ${fingerprint(text)}`;
}
