import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_BYTES } from "../core/data/json.js";
import { fileError, formatProblem, warning } from "../core/data/problem.js";
import { isIgnored, RECORDING_FILE } from "../core/loading/read-file.js";
import { cleanText } from "../core/text/encoding.js";
import { codeOf, reasonOf } from "../core/text/messages.js";
import { fileDecoder } from "./decode.js";
import { createLog } from "./log.js";
import { dotenv } from "./parsers.js";

export interface Listing {
  /** Every folder that was entered, the root first. */
  folders: string[];
  files: Map<string, Stats>;
  /** Paths that could not be read, and why. */
  failures: Map<string, string>;
}

export const NOT_TEXT = "the file is not UTF-8 or UTF-16 text. Save it as UTF-8.";

/** The files under a folder, in a fixed order. Links are followed, and a folder is entered once. */
export function listFiles(root: string, wanted: (path: string) => boolean = () => true): Listing {
  const listing: Listing = { folders: [], files: new Map(), failures: new Map() };
  const seen = new Set<string>();
  const visit = (path: string): void => {
    try {
      const stats = statSync(path);
      if (stats.isFile()) listing.files.set(path, stats);
      if (!stats.isDirectory() || (path !== root && isIgnored(basename(path)))) return;
      const real = realpathSync.native(path);
      if (seen.has(real)) return;
      seen.add(real);
      listing.folders.push(path);
      for (const name of readdirSync(path).sort()) {
        // Someone may name a file after its trigger, and is then told that it is not read.
        if ((!isIgnored(name) || /^#.*\.\w+$/.test(name)) && wanted(join(path, name))) visit(join(path, name));
      }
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
    // A recording may be cut off in the middle of a character.
    return fileDecoder(bytes).decode(bytes, { stream: RECORDING_FILE.test(path) });
  } catch {
    throw new Error(NOT_TEXT);
  }
}

/** The text of another file in a file's own folder. A name that leads anywhere else, also by a link, gives nothing. */
export function readBeside(file: string, name: string): string | undefined {
  const path = join(dirname(file), name);
  const stats =
    name === basename(name) && !/[\\\0]/.test(name) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, "utf8") : undefined;
}

/** The variables in a .env file. Throws as `readText` does. A warning never quotes a line, which may be a secret. */
export function readEnvFile(path: string): NodeJS.Dict<string> {
  const text = cleanText(readText(path));
  // Node's own parseEnv loses or joins variables, and differently in each version.
  const variables = dotenv().parse(text);
  const longValues = Object.values(variables).filter((value) => value.includes("\n"));
  for (const [index, line] of text.split("\n").entries()) {
    const message = envLineSlip(line.trim());
    if (message && !longValues.some((value) => value.includes(line.trim().replace(/["'`].*/, ""))))
      createLog("warn")("warn", formatProblem(warning({ ...fileError(path, message), line: index + 1 })));
  }
  return variables;
}

function envLineSlip(line: string): string | undefined {
  if (line === "" || line.startsWith("#")) return undefined;
  const [, value] = /^(?:export\s+)?[\w.-]+(?:\s*=|:\s)\s*(.*)/.exec(line) ?? [];
  if (value === undefined) return "this line is ignored. Write it as NAME=value, or begin it with #.";
  if (/^[“„‘]/.test(value)) return "curly quotes stay in the value. Use straight ones, or none.";
  if (/^(?!["'`])[^#]*(?<!\s)#\S/.test(value)) return "the value ends at the #. Put it in quotes to keep the rest.";
  return undefined;
}

// The package's root is two folders up, both from src/node/ and from a bundle in dist/.
const ROOT = new URL("../../", import.meta.url);

/** A file or folder that ships in the package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(relative, ROOT));
}

export const VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
