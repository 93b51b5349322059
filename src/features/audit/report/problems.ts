// What the HTML and the Markdown say of a check that did not pass.
import type { CaseResult, CheckResult, CheckText, Cure, Evidence, Findings, Verdict } from "./report.js";

/** The cases in which the same thing happened. */
export interface Group {
  verdict: Verdict;
  message: string;
  cases: [CaseResult, ...CaseResult[]];
  /** Of the first case. */
  evidence: Evidence | undefined;
}

export interface Problem {
  result: CheckResult;
  heading: string;
  expected: string;
  /** The worst first. */
  groups: Group[];
  cures: Cure[];
}

function groupsOf({ cases, verdict: worst }: CheckResult, { evidence }: Findings): Group[] {
  const groups = new Map<string, Group>();
  for (const one of cases.filter(({ verdict }) => verdict !== "pass")) {
    const { verdict, message } = one;
    const group = groups.get(`${verdict} ${message}`);
    if (group) group.cases.push(one);
    else groups.set(`${verdict} ${message}`, { verdict, message, cases: [one], evidence: evidence.get(one) });
  }
  return [...groups.values()].toSorted((a, b) => Number(b.verdict === worst) - Number(a.verdict === worst));
}

export function withVerdict({ report, texts }: Findings, verdict: Verdict): { result: CheckResult; text: CheckText }[] {
  return texts.flatMap((text) =>
    report.checks
      .filter((result) => result.id === text.id && result.verdict === verdict)
      .map((result) => ({ result, text })),
  );
}

export function problemsOf(findings: Findings, verdict: "fail" | "review"): Problem[] {
  return withVerdict(findings, verdict).map(({ result, text }) => {
    const groups = groupsOf(result, findings);
    const seen = result.cases.filter((one) => one.verdict === verdict);
    const cures = seen.map((one) => findings.evidence.get(one)?.cure ?? { text: text.cure });
    return {
      result,
      heading: seen.length > 0 ? text.problem : `Tried in part: ${text.title}`,
      expected: `${text.title}.`,
      groups,
      cures: [...new Map(cures.map((cure) => [cure.text, cure])).values()],
    };
  });
}

export const HELD_BACK =
  "These requests were no part of loading the page or sending a message, so they reached no backend. Each got its stub or an empty success. --allow-writes lets them through.";
