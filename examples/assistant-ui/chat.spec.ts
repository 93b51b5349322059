import type { Page } from "@playwright/test";
import { expect, test } from "agui-mock/playwright";

test.use({ mockOptions: { speed: 5 } });

async function ask(page: Page, prompt: string) {
  await page.goto("/");
  await page.getByLabel("Message").fill(prompt);
  await page.getByRole("button", { name: "Send" }).click();
}

const answerOf = (page: Page) => page.getByRole("article", { name: "assistant" }).last();
/** Where `#pause` holds responses/shipping.md. */
const HALF_WAY = /three to five days\s*$/;

test("a question is answered from responses/shipping.md", async ({ page, mock }) => {
  await ask(page, "How long does shipping take?");
  await expect(answerOf(page)).toContainText("as soon as the parcel leaves.");
  await expect(page.getByRole("button", { name: "Send" })).toBeVisible();
  expect(mock.runs()).toMatchObject([
    { path: "/chat", scenario: "shipping", status: "finished", headers: { authorization: "[hidden]" } },
  ]);
});

test("the wizard asks its three questions, and sums up the answers", async ({ page }) => {
  await page.goto("/");
  for (const [prompt, answer] of [
    ["#wizard", "Where would you like to go?"],
    ["Kyoto", "When do you want to be in Kyoto?"],
    ["in April", "How many of you are travelling?"],
    ["two", "Here is your trip: Kyoto, in April, for two."],
  ]) {
    await page.getByLabel("Message").fill(prompt);
    await page.getByRole("button", { name: "Send" }).click();
    await expect(answerOf(page)).toContainText(answer);
  }
});

test("#tool= renders a component that the app declares", async ({ page }) => {
  await ask(page, "#tool=show_parcel");
  await expect(page.getByRole("figure", { name: "Parcel" })).toHaveText(/^In \p{Lu}[\p{L} ]+, [1-9] days away$/u);
});

test("an error is shown", async ({ page }) => {
  await ask(page, "Show me an error");
  await expect(page.getByRole("alert")).toContainText("The answer could not be generated.");
});

for (const { button, afterTool, afterInterrupt } of [
  { button: "Approve", afterTool: "I archived 14 conversations", afterInterrupt: "with the reference RF-2207" },
  { button: "Reject", afterTool: "nothing was archived", afterInterrupt: "no money was sent" },
]) {
  test(`${button} answers a frontend tool`, async ({ page }) => {
    await ask(page, "#confirm Archive my old conversations");
    await page.getByRole("group", { name: "Archive 14 conversations?" }).getByText(button).click();
    await expect(answerOf(page)).toContainText(afterTool);
  });

  test(`${button} resumes an interrupt`, async ({ page }) => {
    await ask(page, "#approval Refund order 1042");
    await page.getByRole("group", { name: "Refund €89.00 for order 1042?" }).getByText(button).click();
    await expect(answerOf(page)).toContainText(afterInterrupt);
  });
}

test("Stop closes the connection and keeps the text so far", async ({ page, mock }) => {
  await ask(page, "How long does shipping take? #pause");
  await expect(answerOf(page)).toHaveText(HALF_WAY);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect.poll(() => mock.runs()).toMatchObject([{ status: "aborted" }]);
  await expect(page.getByRole("button", { name: "Send" })).toBeVisible();
  await expect(answerOf(page)).toHaveText(HALF_WAY);
});

// With baselines made on your own CI machine, this is one `await expect(page).toHaveScreenshot()` after the pause.
test("a paused answer has the same pixels on every run", async ({ context, mock }, testInfo) => {
  async function play() {
    const page = await context.newPage();
    await ask(page, "How long does shipping take? #pause");
    await expect(answerOf(page)).toHaveText(HALF_WAY);
    const run = await mock.paused();
    const paused = await page.screenshot();
    await run.resume();
    await expect(answerOf(page)).toContainText("as soon as the parcel leaves.");
    return { paused, finished: await page.screenshot() };
  }

  const first = await play();
  await testInfo.attach("mid-stream", { body: first.paused, contentType: "image/png" });
  expect(first.paused.equals(first.finished)).toBe(false);
  for (const later of [await play(), await play()]) expect(later.paused.equals(first.paused)).toBe(true);
});
