import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseOrText } from "../../core/data/json.js";
import { prepareJunit } from "../../node/junit.js";
import { isSameFile, OutputError, type OutputKind, prepareOutput } from "../../node/own-output.js";
import { AuditError, firstLineOf } from "./driver/audit-error.js";
import type { AuditOptions } from "./options.js";
import { GENERATOR, htmlOf } from "./report/html.js";
import { junitOf } from "./report/junit.js";
import { MARKDOWN_MARK, markdownOf } from "./report/markdown.js";
import { type Findings, VERDICTS } from "./report/report.js";

const HTML = "index.html";
const MARKDOWN = "report.md";
const JSON_REPORT = "report.json";
/** It stands in for report.json while that is the baseline. */
const NEW_JSON_REPORT = "report.new.json";
const SCREENSHOT = "could-not-drive.jpg";
const NAMES = [HTML, MARKDOWN, JSON_REPORT, NEW_JSON_REPORT, SCREENSHOT];

const Report = z.object({
  url: z.string(),
  checks: z.array(z.object({ id: z.string(), verdict: z.enum(VERDICTS), cases: z.array(z.unknown()) })).min(1),
});
const HTML_KIND: OutputKind = { name: "from an audit", isOwn: (content) => content.includes(GENERATOR) };
const MARKDOWN_KIND: OutputKind = { name: "from an audit", isOwn: (content) => content.includes(MARKDOWN_MARK) };
const JSON_KIND: OutputKind = {
  name: "from an audit",
  isOwn: (content) => Report.safeParse(parseOrText(content.toString())).success,
};
/** A screenshot has no mark of ours. Chromium's have a colour profile with this notice, in UTF-16. */
const PROFILE_NOTICE = Buffer.from("Google Inc. 2016", "utf16le").swap16();
const SCREENSHOT_KIND: OutputKind = { name: "from an audit", isOwn: (content) => content.includes(PROFILE_NOTICE) };

function writing(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (error instanceof OutputError) throw new AuditError(error.message);
    throw new AuditError(`The report cannot be written: ${firstLineOf(error)}. Give --out or --junit another path.`);
  }
}

/** Where in `out` the report goes as JSON. A baseline in use is never written. */
export function jsonPathOf(out: string, baseline: string | undefined): string {
  const isBaseline = baseline !== undefined && isSameFile(baseline, join(out, JSON_REPORT));
  return join(out, isBaseline ? NEW_JSON_REPORT : JSON_REPORT);
}

/** The list has names and no `*`, so that a file which the user adds later still shows in git. */
function ignoreInGit(out: string, baseline: string | undefined): void {
  const isOurs = (name: string): boolean =>
    NAMES.includes(name) && !(baseline !== undefined && isSameFile(baseline, join(out, name)));
  if (!readdirSync(out).every(isOurs)) return;
  const lines = ["# Written by agui-mock audit.", ...[".gitignore", ...NAMES].map((name) => `/${name}`)];
  writeFileSync(join(out, ".gitignore"), `${lines.join("\n")}\n`, { flag: "wx" });
}

/** Refuses what could not be written after the audit, or would replace a file of the user's. */
export function prepareFiles({ out, junit, baseline }: AuditOptions): void {
  writing(() => {
    if (out !== undefined) {
      const json = jsonPathOf(out, baseline);
      if (baseline !== undefined && isSameFile(baseline, json)) {
        throw new OutputError(`${JSON.stringify(json)} is the baseline, and must stay. Give --out another path.`);
      }
      prepareOutput("--out", join(out, HTML), HTML_KIND);
      prepareOutput("--out", join(out, MARKDOWN), MARKDOWN_KIND);
      prepareOutput("--out", json, JSON_KIND);
      prepareOutput("--out", join(out, SCREENSHOT), SCREENSHOT_KIND);
      ignoreInGit(out, baseline);
    }
    if (junit !== undefined) prepareJunit(junit);
  });
}

export function writeFiles(findings: Findings, { out, junit, baseline }: AuditOptions): void {
  const { report } = findings;
  writing(() => {
    if (junit !== undefined) writeFileSync(junit, junitOf(findings));
    if (out === undefined) return;
    writeFileSync(join(out, HTML), htmlOf(findings));
    writeFileSync(join(out, MARKDOWN), markdownOf(findings));
    // The sheet of states alone has no verdicts, and must not replace those of an earlier audit.
    if (report.checks.length > 0) writeFileSync(jsonPathOf(out, baseline), `${JSON.stringify(report, null, 2)}\n`);
    rmSync(join(out, SCREENSHOT), { force: true });
  });
}

/** Saves the error's screenshot, and adds its path to the message. */
export function saveScreenshot(error: AuditError, { out }: AuditOptions): void {
  const { screenshot } = error;
  if (out === undefined || !screenshot) return;
  writing(() => writeFileSync(join(out, SCREENSHOT), screenshot));
  error.message += ` The page as it was: ${join(out, SCREENSHOT)}`;
}
