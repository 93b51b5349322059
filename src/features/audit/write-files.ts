import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { show } from "../../core/text/messages.js";
import { CHECKS } from "./checks/index.js";
import { AuditError, firstLineOf } from "./driver/audit-error.js";
import type { AuditOptions } from "./options.js";
import { GENERATOR, htmlOf, type Screenshots } from "./report/html.js";
import { junitOf } from "./report/junit.js";
import type { AuditReport } from "./report/report.js";

const SCREENSHOT = "could-not-drive.jpg";
const OWN_FILES: Record<string, (text: string) => boolean> = {
  "index.html": (text) => text.includes(GENERATOR),
  "report.json": (text) => /"url":.*"checks":/s.test(text),
};

function writing(flag: string, path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new AuditError(`${flag} ${show(path)} cannot be written: ${firstLineOf(error)}. Choose another place.`);
  }
}

/** Refuses now what could not be written after the audit, or would replace a file of the user's. */
export function prepareFiles({ out, junit }: AuditOptions): void {
  if (junit !== undefined) {
    writing("--junit", junit, () => {
      mkdirSync(dirname(junit), { recursive: true });
      if (statSync(junit, { throwIfNoEntry: false })?.isDirectory()) throw new Error("it is a folder");
    });
  }
  if (out === undefined) return;
  writing("--out", out, () => {
    mkdirSync(out, { recursive: true });
    for (const [name, isOwn] of Object.entries(OWN_FILES)) {
      const path = join(out, name);
      if (existsSync(path) && !isOwn(readFileSync(path, "utf8"))) throw new Error(`its ${name} is not from an audit`);
    }
  });
}

export function writeFiles(report: AuditReport, screenshots: Screenshots, { out, junit }: AuditOptions): void {
  if (junit !== undefined) writing("--junit", junit, () => writeFileSync(junit, junitOf(report)));
  if (out === undefined) return;
  writing("--out", out, () => {
    writeFileSync(join(out, "index.html"), htmlOf(report, CHECKS, screenshots));
    writeFileSync(join(out, "report.json"), `${JSON.stringify(report, null, 2)}\n`);
    rmSync(join(out, SCREENSHOT), { force: true });
  });
}

/** Saves the error's screenshot, and adds its path to the message. */
export function saveScreenshot(error: AuditError, { out }: AuditOptions): void {
  const { screenshot } = error;
  if (out === undefined || !screenshot) return;
  writing("--out", out, () => writeFileSync(join(out, SCREENSHOT), screenshot));
  error.message += ` The page as it was: ${join(out, SCREENSHOT)}`;
}
