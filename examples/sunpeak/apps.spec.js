import { expect, test } from "sunpeak/test";

test("test-review puts the chosen ids in the host's model context", async ({ inspector, page }) => {
  const result = await inspector.renderTool("generate_tests", { tag: "users" }, { sidebar: true });
  const app = result.app();
  await expect(app.getByText("5 of 5 selected")).toBeVisible();
  await app.getByRole("checkbox", { name: "T2" }).uncheck();
  await app.getByRole("button", { name: "Confirm" }).click();
  await expect(app.getByRole("status")).toHaveText("Confirmed T1, T3, T4, T5.");
  const context = page.locator("textarea", { hasText: "approved_ids" });
  expect(JSON.parse(await context.inputValue())).toEqual({ approved_ids: ["T1", "T3", "T4", "T5"] });
});

test("healing-diff shows both assertions, and the host accepts the decision", async ({ inspector }) => {
  const app = (await inspector.renderTool("detect_and_heal")).app();
  await expect(app.getByRole("deletion")).toHaveText("number");
  await expect(app.getByRole("insertion")).toHaveText("string");
  await app.getByRole("button", { name: "Approve" }).click();
  await expect(app.getByRole("status")).toHaveText("Sent PATCH_DECISION: approve");
});

for (const tool of ["generate_tests", "detect_and_heal"]) {
  test(`the app of ${tool} takes the host's theme and display mode`, async ({ inspector }) => {
    const app = (await inspector.renderTool(tool, undefined, { theme: "dark" })).app();
    await expect(app.locator("html")).toHaveCSS("color-scheme", "dark");
    await app.getByRole("button", { name: "Full screen" }).click();
    await expect(app.getByRole("button", { name: "Exit full screen" })).toBeVisible();
  });
}
