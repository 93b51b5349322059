import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { faultKind } from "../../core/faults/index.js";
import { scenarioName } from "../../core/loading/read-file.js";
import { slugOf } from "../../core/recordings/format.js";
import { HELP } from "../../core/scenarios/triggers.js";
import { freshIds } from "../../core/text/ids.js";
import { fold } from "../../core/text/keywords.js";
import { codeOf } from "../../core/text/messages.js";
import { listFiles } from "../../node/files.js";

/** A file as we left it. */
export interface Saved {
  path: string;
  text: string;
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A recorder that is killed in the middle of a save leaves its draft behind. */
export function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder))
    if (/^\.draft_\w{12}$/.test(name)) rmSync(join(folder, name), { force: true });
}

/** Fails if the name is taken, even by another recorder at the same moment. */
function publish(draft: string, path: string): void {
  try {
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) === "EEXIST") throw error;
    // Some file systems have no links.
    writeFileSync(path, "", { flag: "wx" });
    renameSync(draft, path);
  }
}

/**
 * Writes a recording whole or not at all. It replaces `earlier`, the same turn with fewer runs, if that is untouched.
 * Otherwise it gets a name that no file, scenario or trigger has, and a higher number than earlier recordings of the prompt.
 */
export function save(folder: string, prompt: string, text: string, inUse: Iterable<string>, earlier?: Saved): Saved {
  mkdirSync(folder, { recursive: true });
  // The draft's name is hidden, so that a mock which watches the folder ignores it.
  const draft = join(folder, `.${freshIds("draft")}`);
  try {
    writeFileSync(draft, text, { flag: "wx", flush: true });
    if (earlier && existsSync(earlier.path) && readFileSync(earlier.path, "utf8") === earlier.text) {
      renameSync(draft, earlier.path);
      return { path: earlier.path, text };
    }
    const slug = slugOf(prompt);
    const names = [
      ...inUse,
      HELP,
      ...[...listFiles(folder).files.keys()].map((file) => fold(scenarioName(file) ?? "")),
    ];
    let number = names.includes(slug) || faultKind(slug) || WINDOWS_DEVICE.test(slug) ? 2 : 1;
    for (const name of names) {
      const suffix = name.startsWith(`${slug}-`) ? name.slice(slug.length + 1) : "";
      if (/^\d{1,12}$/.test(suffix)) number = Math.max(number, Number(suffix) + 1);
    }
    for (; ; number++) {
      const path = join(folder, `${slug}${number > 1 ? `-${number}` : ""}.jsonl`);
      try {
        publish(draft, path);
        return { path, text };
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      }
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
