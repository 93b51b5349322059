// The app by `runtimeUrl` alone: against a mock server on another origin, and through the Playwright fixture.
import { test as base, expect, type Page } from "@playwright/test";
import { type Mock, startMock } from "agui-mock";
import { test as withFixture } from "agui-mock/playwright";

const WAYS = {
  "against a server": base.extend<{ mock: Mock; address: string }>({
    mock: async ({ browserName: _ }, use) => {
      const mock = await startMock();
      await use(mock);
      await mock.close();
    },
    address: ({ mock }, use) => use(`/?runtimeUrl=${mock.url}/api/copilotkit`),
  }),
  "through the fixture": withFixture.extend<{ address: string }>({
    // No such host exists, so only the fixture can answer.
    address: "/?runtimeUrl=https://backend.invalid/api/copilotkit",
  }),
  // A prefix that does not say CopilotKit makes the client fall back to single-route mode.
  "through the fixture, under another prefix": withFixture.extend<{ address: string }>({
    address: "/?runtimeUrl=https://backend.invalid/assistant",
  }),
};

const PATIENCE = { timeout: 30_000 };
const FIRST_WORDS = "mock answer";
const LAST_WORDS = "for the list of every keyword and trigger";

const answers = (page: Page) => page.getByTestId("copilot-assistant-message");
const answerWith = (page: Page, hasText: string | RegExp) => page.getByRole("paragraph").filter({ hasText });
/** The runs that answer the user, without those for suggestions. */
const chatRuns = (mock: Mock) => mock.runs().filter(({ scenario }) => scenario !== "copilotkitSuggest");

async function say(page: Page, prompt: string) {
  await page.getByRole("textbox").fill(prompt);
  await page.getByRole("textbox").press("Enter");
  await expect(page.getByTestId("copilot-user-message").last()).toContainText(prompt);
}

for (const [way, test] of Object.entries(WAYS)) {
  test.describe(way, () => {
    test.beforeEach(async ({ page, address }) => {
      const connected = page.waitForResponse((response) =>
        /connect/.test(response.url() + response.request().postData()),
      );
      await page.goto(address);
      await connected;
    });

    test("an answer streams in, and is still there after a reload", async ({ page, mock }) => {
      await say(page, "What can you do?");
      await expect(answerWith(page, LAST_WORDS)).toBeVisible();
      await page.reload();
      await expect(answerWith(page, LAST_WORDS)).toBeVisible();
      await expect(page.getByTestId("copilot-user-message")).toHaveText("What can you do?");
      expect(chatRuns(mock)).toHaveLength(1);
    });

    test("Stop keeps the text so far, and the chat goes on", async ({ page, mock }) => {
      await say(page, "Hello #pause");
      await mock.paused(PATIENCE);
      await expect(answerWith(page, FIRST_WORDS)).toBeVisible();
      // While a run is going, this is the Stop button.
      await page.getByTestId("copilot-send-button").click();
      await expect.poll(() => chatRuns(mock)).toMatchObject([{ status: "aborted" }]);
      await say(page, "#acknowledge");
      await expect(answerWith(page, "I have your reply")).toBeVisible();
      await expect(answerWith(page, FIRST_WORDS)).toBeVisible();
      await expect(answerWith(page, LAST_WORDS)).toBeHidden();
    });

    test("a page that is reloaded in mid-answer picks the answer up", async ({ page, mock }) => {
      await say(page, "Hello #pause");
      const paused = await mock.paused(PATIENCE);
      await page.reload();
      await expect(answerWith(page, FIRST_WORDS)).toBeVisible();
      await expect(answerWith(page, LAST_WORDS)).toBeHidden();
      await paused.resume();
      await expect(answerWith(page, LAST_WORDS)).toBeVisible();
      await expect(answers(page)).toHaveCount(1);
    });

    test("a suggestion is offered after an answer, and a click sends it", async ({ page }) => {
      await say(page, "#acknowledge");
      await page.getByRole("button", { name: "Check the weather" }).click();
      await expect(page.getByTestId("copilot-user-message").last()).toHaveText("What is the weather in Paris?");
      await expect(answerWith(page, "Paris")).toBeVisible();
    });

    test("an A2UI surface is drawn, and its click is answered", async ({ page }) => {
      await say(page, "#a2ui");
      await expect(page.getByText("Tonight at 19:30, for two")).toBeVisible();
      await page.getByRole("button", { name: "Reserve" }).click();
      await expect(answerWith(page, "Your table at The Olive Tree is reserved.")).toBeVisible();
    });
  });
}
