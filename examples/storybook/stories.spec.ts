import { expect, test } from "@playwright/test";

for (const way of ["fetch", "msw"]) {
  test.describe(`through ${way}`, () => {
    const story = (name: string) => `/iframe.html?id=through-${way}--${name}`;

    test("Waiting shows no answer yet", async ({ page }) => {
      await page.goto(story("waiting"));
      await expect(page.getByRole("status")).toHaveText("Thinking…");
      // Every story starts like this. Only one that is held stays so.
      await page.waitForTimeout(2000);
      await expect(page.getByRole("article")).toHaveText(["What are your opening hours?"]);
    });

    test("Mid Stream holds half of the answer", async ({ page }) => {
      await page.goto(story("mid-stream"));
      const half = /^The shop is open .* ten to four on\s*$/;
      await expect(page.getByLabel("assistant")).toHaveText(half);
      await page.waitForTimeout(1000);
      await expect(page.getByLabel("assistant")).toHaveText(half);
      await expect(page.getByRole("status")).toHaveText("Writing…");
    });

    test("Finished shows all of responses/opening-hours.md", async ({ page }) => {
      await page.goto(story("finished"));
      await expect(page.getByLabel("assistant")).toHaveText(/^The shop is open .* at any time\.$/);
      await expect(page.getByRole("button", { name: "Send" })).toBeEnabled();
    });

    test("Error shows the message", async ({ page }) => {
      await page.goto(story("failed"));
      await expect(page.getByRole("alert")).toContainText("The answer could not be generated.");
    });

    test("Approval asks, and goes on after the decision", async ({ page }) => {
      await page.goto(story("approval"));
      await page.getByRole("group", { name: "Cancel order 1042?" }).getByText("Yes").click();
      await expect(page.getByLabel("assistant").last()).toHaveText("The order is cancelled.");
    });
  });
}
