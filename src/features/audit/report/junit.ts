import { type Markup, markup } from "./markup.js";
import type { AuditReport, CheckResult } from "./report.js";

const isFailure = ({ verdict, known }: CheckResult): boolean => verdict === "fail" && !known;

/** JUnit has no `review`, so that counts as skipped, like a failure that the baseline has. */
function testCase(check: CheckResult): Markup {
  const { id, verdict, message, cases, known } = check;
  const details = cases.map((one) => `${one.verdict}: ${one.name}: ${one.message}`).join("\n");
  const body = isFailure(check)
    ? markup`<failure message="${message}">${details}</failure>`
    : verdict !== "pass" && markup`<skipped message="${known ? "in the baseline" : verdict}: ${message}"/>`;
  return markup`    <testcase classname="agui-mock audit" name="${id}">${body}</testcase>\n`;
}

export function junitOf({ url, checks }: AuditReport): string {
  const failures = checks.filter(isFailure).length;
  const skipped = checks.filter(({ verdict }) => verdict !== "pass").length - failures;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="${url}" tests="${checks.length}" failures="${failures}" skipped="${skipped}">
${checks.map(testCase)}  </testsuite>
</testsuites>
`.text;
}
