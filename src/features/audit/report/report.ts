import type { Rect, Spot } from "../page/reading.js";

export type Verdict = "fail" | "review" | "pass" | "skipped";

export interface CaseResult {
  name: string;
  verdict: Verdict;
  message: string;
  /** What to type into the chat, with the mock as its backend, to see it by hand. */
  byHand: string;
  /** Present on a case that is skipped because the audit itself failed. */
  couldNotRun?: true;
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
  /** The requests that were kept from their backends, such as `DELETE https://example.com/chats`. */
  heldBack: { request: string; count: number }[];
}

/** What the report says of a check, whatever its result. @internal */
export interface CheckText {
  id: string;
  /** What holds when it passes. */
  title: string;
  /** What is wrong when it fails. */
  problem: string;
  cure: string;
}

/** @internal */
export interface Cure {
  text: string;
  code?: string;
}

/** A screenshot of one area of the page. @internal */
export interface Shot {
  jpeg: Buffer;
  area: Rect;
  outline?: Spot | undefined;
}

/** What the report shows of a case, beside what report.json has. @internal */
export interface Evidence {
  /** The page after a healthy run, or before the case's fault, and the page after that fault. */
  good: Shot | undefined;
  isBefore: boolean;
  bad: Shot | undefined;
  selector: string | undefined;
  /** Whether that element is what is wrong. Otherwise it is the newest message, which only shows where to look. */
  isAtFault: boolean;
  andThen: string | undefined;
  details: string | undefined;
  /** In place of the check's own. */
  cure: Cure | undefined;
  seconds: number;
}

/** @internal */
export interface State {
  name: string;
  byHand: string;
  shot: Shot | undefined;
}

/** All that the report's files are made from. @internal */
export interface Findings {
  report: AuditReport;
  texts: readonly CheckText[];
  evidence: Map<CaseResult, Evidence>;
  states: State[];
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
    return names.length === cases.length || (worst === "pass" && !isPartial)
      ? message
      : `${names.join(", ")}: ${message}`;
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

/** Why the audit is not whole, if it could not run a case. */
export function whyIncomplete({ checks }: AuditReport): string | undefined {
  const missed = checks.flatMap(({ id, cases }) =>
    cases.filter((one) => one.couldNotRun).map((one) => ({ id, ...one })),
  );
  const ids = [...new Set(missed.map(({ id }) => id))];
  return missed[0] && `The audit could not run all of ${ids.join(", ")}. ${missed[0].name}: ${missed[0].message}`;
}
