import { expect, test } from "vitest";
import { markKnown } from "../../src/features/audit/baseline.js";
import { CHECKS } from "../../src/features/audit/checks/index.js";
import { htmlOf } from "../../src/features/audit/report/html.js";
import { junitOf } from "../../src/features/audit/report/junit.js";
import { resultOf } from "../../src/features/audit/report/report.js";
import { read } from "../docs/pages.js";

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

test("a page's text stays text in the HTML and the XML", () => {
  const text = '"><script>alert(1)</script>\u0000\ud800';
  const report = {
    url: text,
    checks: [resultOf("stop", [{ name: text, verdict: "fail", message: text, byHand: text }])],
  };
  for (const file of [htmlOf(report, CHECKS, new Map()), junitOf(report)]) {
    expect(file).toContain("&#34;&#62;&#60;script&#62;alert(1)&#60;/script&#62;\ufffd\ufffd");
    expect(file).not.toContain("<script");
  }
});

test("the report points to the recipes that exist", () => {
  const headings = read("docs/audit-recipes.md")
    .match(/^## .*/gm)
    .join();
  const described = CHECKS.filter(({ id }) => headings.includes(`\`${id}\``));
  expect(CHECKS.filter(({ hasRecipe }) => hasRecipe)).toEqual(described);
});
