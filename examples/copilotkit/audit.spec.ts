import { audit, expect, test } from "agui-mock/playwright";

test("the audit finds nothing wrong", async ({ page }, testInfo) => {
  test.setTimeout(600_000);
  await page.goto("/");
  const { checks } = await audit(page, { out: testInfo.outputPath("audit") });
  expect(checks.filter(({ verdict }) => verdict === "fail")).toEqual([]);
});
