import { marked } from "marked";
import { expect, test } from "vitest";
import { markKnown } from "../../src/features/audit/baseline.js";
import { CHECKS } from "../../src/features/audit/checks/index.js";
import { htmlOf } from "../../src/features/audit/report/html.js";
import { junitOf } from "../../src/features/audit/report/junit.js";
import { markdownOf } from "../../src/features/audit/report/markdown.js";
import { resultOf, whyIncomplete } from "../../src/features/audit/report/report.js";

const resultWith = (...verdicts) =>
  resultOf(
    "stop",
    verdicts.map((verdict, index) => ({ name: `case ${index}`, verdict, message: `${verdict}.`, byHand: "Hello" })),
  );

test.each([
  [["pass", "pass"], "pass", "pass."],
  [["pass", "review", "fail"], "fail", "case 2: fail."],
  [["pass", "skipped"], "review", "case 1: skipped."],
  [["skipped"], "skipped", "skipped."],
  [[], "skipped", "There was nothing to try."],
])("the cases %j make a check %s", (verdicts, verdict, message) => {
  expect(resultWith(...verdicts)).toMatchObject({ verdict, message });
});

test.each([
  [["fail", "pass"], ["fail", "pass"], true],
  [["fail", "review"], ["fail", "fail"], undefined],
  [["fail", "skipped"], ["fail", "fail"], undefined],
  [["fail"], ["fail", "fail"], undefined],
  [["fail", "fail"], ["pass", "fail"], true],
  [["fail", "pass"], ["fail", "fail"], undefined],
  [["pass", "pass"], ["fail", "pass"], undefined],
])("after the baseline %j, the cases %j are known: %s", (before, now, known) => {
  expect(markKnown(resultWith(...now), { checks: [resultWith(...before)] }).known).toBe(known);
});

test("a page's text stays text in the HTML, the Markdown and the XML", () => {
  const text = '"><script>alert(1)</script>\n# [x](javascript:1)`\u0000\ud800';
  const one = { name: text, verdict: "fail", message: text, byHand: text };
  const findings = {
    report: { url: text, checks: [resultOf("stop", [one])], heldBack: [{ request: text, count: 1 }] },
    texts: CHECKS,
    evidence: new Map([[one, { selector: text, details: `\`\`\`\n${text}`, seconds: 1.5 }]]),
    states: [{ name: text, byHand: text }],
  };
  for (const file of [htmlOf(findings), junitOf(findings), marked.parse(markdownOf(findings))]) {
    expect(file).toMatch(/(&#60;|&lt;)script/);
    expect(file).not.toMatch(/<script|<a /);
  }
  expect(junitOf(findings)).toContain('name="stop" time="1.500"');
});

test("a failure's heading says what is wrong, and cases that went alike are listed together", () => {
  const cases = [401, 500].map((status) => ({
    name: `HTTP ${status}`,
    verdict: "fail",
    message: "No sign.",
    byHand: `#http=${status}`,
  }));
  const report = { url: "http://localhost", checks: [resultOf("http-error-shown", cases)], heldBack: [] };
  const markdown = markdownOf({ report, texts: CHECKS, evidence: new Map(), states: [] });
  expect(markdown).toMatch(/### An HTTP error shows nothing.*Steps.*#http=401.*#http=500.*Expected.*Got.*Cure/s);
  expect(markdown.match(/No sign/g)).toHaveLength(1);
});

test("a case that the audit could not run makes it incomplete, unlike one that does not arise", () => {
  const skipped = { name: "Stop in mid-run", verdict: "skipped", message: "No message reached the mock.", byHand: "" };
  const reportOf = (one) => ({ checks: [resultOf("stop", [one])] });
  expect(whyIncomplete(reportOf(skipped))).toBeUndefined();
  expect(whyIncomplete(reportOf({ ...skipped, couldNotRun: true }))).toMatch(/could not run all of stop.*No message/);
});
