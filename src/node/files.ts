import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseEnv } from "node:util";
import { MAX_BYTES } from "../core/data/json.js";
import { isIgnored, RECORDING_FILE } from "../core/loading/read-file.js";
import { cleanText, decodeText } from "../core/text/encoding.js";
import { codeOf, reasonOf } from "../core/text/messages.js";

export interface Listing {
  /** Every folder that was entered, the root first. */
  folders: string[];
  files: Map<string, Stats>;
  /** Paths that could not be read, and why. */
  failures: Map<string, string>;
}

export const NOT_TEXT = "the file is not UTF-8 or UTF-16 text. Save it as UTF-8.";

/** The files under a folder, in a fixed order. Links are followed, and a folder is entered once. */
export function listFiles(root: string): Listing {
  const listing: Listing = { folders: [], files: new Map(), failures: new Map() };
  const seen = new Set<string>();
  const visit = (path: string): void => {
    try {
      const stats = statSync(path);
      if (stats.isFile()) listing.files.set(path, stats);
      if (!stats.isDirectory()) return;
      const real = realpathSync.native(path);
      if (seen.has(real)) return;
      seen.add(real);
      listing.folders.push(path);
      for (const name of readdirSync(path).sort()) if (!isIgnored(name)) visit(join(path, name));
    } catch (error) {
      // A file may vanish after it is listed, as when an editor saves by renaming.
      if (codeOf(error) !== "ENOENT") listing.failures.set(path, reasonOf(error));
    }
  };
  visit(root);
  return listing;
}

/** Changes when the file does. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Throws an error whose message reads well after the file's name. */
export function readText(path: string, size: number = statSync(path).size): string {
  if (size > MAX_BYTES) {
    throw new Error(
      `the file is too large: ${(size / 2 ** 20).toFixed(1)} MB, and the limit is 25 MB. Shorten or split it.`,
    );
  }
  const bytes = readFileSync(path);
  try {
    return decodeText(bytes, RECORDING_FILE.test(path));
  } catch {
    throw new Error(NOT_TEXT);
  }
}

/** The variables in a .env file. Throws as `readText` does. */
export function readEnvFile(path: string): NodeJS.Dict<string> {
  return { ...parseEnv(cleanText(readText(path))) };
}

// The package's root is two folders up, both from src/node/ and from a bundle in dist/.
const ROOT = new URL("../../", import.meta.url);

/** A file or folder that ships in the package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(relative, ROOT));
}

export const VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
