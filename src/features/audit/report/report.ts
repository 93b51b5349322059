export type Verdict = "fail" | "review" | "pass" | "skipped";

export interface CaseResult {
  name: string;
  verdict: Verdict;
  message: string;
  /** What to type into the chat, with the mock as its backend, to see it by hand. */
  byHand: string;
}

export interface CheckResult {
  id: string;
  verdict: Verdict;
  message: string;
  cases: CaseResult[];
  /** Present on a failure that the baseline has too. */
  known?: true;
}

export interface AuditReport {
  url: string;
  checks: CheckResult[];
}

/** The worst first. */
export const VERDICTS: readonly Verdict[] = ["fail", "review", "pass", "skipped"];

/** A check is as bad as its worst case, and passes only if every case was seen to hold. */
export function resultOf(id: string, cases: CaseResult[]): CheckResult {
  const withVerdict = (wanted: Verdict): CaseResult[] => cases.filter(({ verdict }) => verdict === wanted);
  const worst = VERDICTS.find((verdict) => withVerdict(verdict).length > 0) ?? "skipped";
  const isPartial = worst === "pass" && withVerdict("skipped").length > 0;
  const telling = withVerdict(isPartial ? "skipped" : worst);
  const messages = [...new Set(telling.map(({ message }) => message))];
  const sentences = messages.slice(0, worst === "pass" ? 1 : 2).map((message) => {
    const names = telling.filter((one) => one.message === message).map(({ name }) => name);
    return names.length === cases.length ? message : `${names.join(", ")}: ${message}`;
  });
  if (worst !== "pass" && messages.length > 2) sentences.push("The report has more cases.");
  return {
    id,
    verdict: isPartial ? "review" : worst,
    message: sentences.join(" ") || "There was nothing to try.",
    cases,
  };
}

export function countsOf({ checks }: AuditReport): string {
  const count = (wanted: Verdict): number => checks.filter(({ verdict }) => verdict === wanted).length;
  const known = checks.filter(({ known }) => known).length;
  const failed = `${count("fail")} failed${known > 0 ? ` (${known} in the baseline)` : ""}`;
  return `${failed}, ${count("review")} to review, ${count("pass")} passed, ${count("skipped")} skipped`;
}

export function hasNewFailure({ checks }: AuditReport): boolean {
  return checks.some(({ verdict, known }) => verdict === "fail" && !known);
}
