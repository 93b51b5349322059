import { formatJunit, type TestCase } from "../../../node/junit.js";
import type { CheckResult, Findings } from "./report.js";

/** JUnit has no `review`, so that counts as skipped, like a failure that the baseline has. */
export function junitOf({ report, evidence }: Findings): string {
  const testOf = ({ id, verdict, message, cases, known }: CheckResult): TestCase => ({
    name: id,
    seconds: cases.reduce((sum, one) => sum + (evidence.get(one)?.seconds ?? 0), 0),
    ...((verdict === "fail" && !known) || cases.some(({ couldNotRun }) => couldNotRun)
      ? { failure: message, details: cases.map((one) => `${one.verdict}: ${one.name}: ${one.message}`).join("\n") }
      : verdict !== "pass" && { skipped: `${known ? "in the baseline" : verdict}: ${message}` }),
  });
  return formatJunit("agui-mock audit", report.checks.map(testOf));
}
