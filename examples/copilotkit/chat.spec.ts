import { expect, type Page, test } from "@playwright/test";

async function say(page: Page, prompt: string) {
  await page.getByRole("textbox").fill(prompt);
  await page.getByRole("textbox").press("Enter");
}

/** A paragraph of an answer, and not the same words in a tool's card. */
const answerWith = (page: Page, hasText: string | RegExp) => page.getByRole("paragraph").filter({ hasText });
/** CopilotKit puts an MCP App in a frame, inside its sandbox frame. */
const appIn = (page: Page) => page.getByTestId("mcp-app-iframe").contentFrame().locator("iframe").contentFrame();

test.beforeEach(({ page }) => page.goto("/"));

test("an answer streams in", async ({ page }) => {
  await say(page, "What can you do?");
  await expect(answerWith(page, "mock answer")).toBeVisible();
  await expect(answerWith(page, "for the list of every keyword and trigger")).toBeVisible();
});

test("the wizard asks its three questions, and sums up the answers", async ({ page }) => {
  for (const [prompt, answer] of [
    ["#wizard", "Where would you like to go?"],
    ["Kyoto", "When do you want to be in Kyoto?"],
    ["in April", "How many of you are travelling?"],
    ["two", "Here is your trip: Kyoto, in April, for two."],
  ]) {
    await say(page, prompt);
    await expect(answerWith(page, answer)).toBeVisible();
    // The suggestions come once the run is over.
    await expect(page.getByRole("button", { name: "Check the weather" })).toBeVisible();
  }
});

test("#tool= renders a component that the app declares", async ({ page }) => {
  await say(page, "#tool=showMap");
  await expect(page.getByRole("figure", { name: "Map" })).toHaveText(/^\p{Lu}[\p{L} ]+, at zoom \d+$/u);
});

test("a frontend tool's result decides the rest of the answer", async ({ page }) => {
  await say(page, "#confirm Archive my old conversations");
  await page.getByRole("group", { name: "Archive 14 conversations?" }).getByText("Approve").click();
  await expect(answerWith(page, "I archived 14 conversations")).toBeVisible();
});

for (const [button, outcome] of [
  ["Approve", "I refunded €89.00"],
  ["Reject", "no money was sent"],
]) {
  test(`${button} resumes an interrupt`, async ({ page }) => {
    await say(page, "#approval Refund order 1042");
    await page.getByRole("group", { name: "Refund €89.00 for order 1042?" }).getByText(button).click();
    await expect(answerWith(page, outcome)).toBeVisible();
  });

  test(`${button} in the healing-diff app goes to the chat`, async ({ page }) => {
    await say(page, "detect and heal the failures");
    await expect(appIn(page).getByText("Severity: breaking")).toBeVisible();
    await appIn(page).getByRole("button", { name: button }).click();
    await expect(page.getByText(`PATCH_DECISION: ${button.toLowerCase()}`, { exact: true })).toBeVisible();
    await expect(answerWith(page, new RegExp(`The patch was ${button}`, "i"))).toBeVisible();
  });
}

test("the test-review app is read through the mock, and its choice goes to the chat", async ({ page }) => {
  const proxied = page.waitForRequest((request) => request.postData()?.includes("__proxiedMCPRequest") === true);
  await say(page, "generate tests for the users endpoints");
  expect((await proxied).postDataJSON().forwardedProps.__proxiedMCPRequest).toMatchObject({
    method: "resources/read",
    params: { uri: "ui://agui-mock/test-review" },
  });
  await appIn(page).getByRole("checkbox", { name: "T2" }).uncheck();
  await appIn(page).getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByText("Approved test ids: T1, T3, T4, T5")).toBeVisible();
  await expect(answerWith(page, "Tests are proposed. Execute the approved tests.")).toBeVisible();
});
