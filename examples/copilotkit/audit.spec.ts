import { audit, expect, test } from "agui-mock/playwright";

test("the audit finds nothing wrong", async ({ page }, testInfo) => {
  test.setTimeout(600_000);
  await page.goto("/");
  const { checks } = await audit(page, { out: testInfo.outputPath("audit") });
  expect(checks.filter(({ verdict }) => verdict === "fail")).toEqual([]);
});

test("the stock chat hides every kind of failure, though its suggestions come and go", async ({ page }) => {
  test.setTimeout(600_000);
  await page.goto("/?stock");
  const only = ["error-shown", "http-error-shown", "drop-shown", "cut-shown"];
  const { checks } = await audit(page, { only });
  expect(checks).toMatchObject(only.map((id) => ({ id, verdict: "fail" })));
});
