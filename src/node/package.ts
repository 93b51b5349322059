import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

// Two folders down, whether it runs from src/node/ or from a bundle in dist/.
const ROOT = new URL("../../", import.meta.url);

/** A file or folder that ships in the package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(relative, ROOT));
}

export const VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
