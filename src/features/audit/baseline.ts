import * as z from "zod";
import { describeIssue } from "../../core/data/validation.js";
import { show } from "../../core/text/messages.js";
import { AuditError } from "./driver/audit-error.js";
import { readJsonFile } from "./read-options.js";
import { type CheckResult, VERDICTS } from "./report/report.js";

const Verdict = z.enum(VERDICTS);
const Baseline = z.object({
  checks: z.array(
    z.object({
      id: z.string(),
      verdict: Verdict,
      cases: z.array(z.object({ name: z.string(), verdict: Verdict })).default([]),
    }),
  ),
});

export type Baseline = z.output<typeof Baseline>;

export function readBaseline(path: string): Baseline {
  const advice = "Give it the report.json of an earlier audit.";
  const { data, error } = Baseline.safeParse(readJsonFile("--baseline", path, advice), { reportInput: true });
  if (data) return data;
  const [cause] = error.issues.map((issue) => describeIssue(issue));
  throw new AuditError(`--baseline ${show(path)} is not an audit's report: ${cause} ${advice}`);
}

/** A failure is known if each of its failing cases failed in the baseline too. */
export function markKnown(check: CheckResult, baseline: Baseline | undefined): CheckResult {
  const failed = (cases: Baseline["checks"][number]["cases"] = []): string[] =>
    cases.filter(({ verdict }) => verdict === "fail").map(({ name }) => name);
  const earlier = failed(baseline?.checks.find(({ id }) => id === check.id)?.cases);
  const isKnown = check.verdict === "fail" && failed(check.cases).every((name) => earlier.includes(name));
  return isKnown ? { ...check, known: true } : check;
}
