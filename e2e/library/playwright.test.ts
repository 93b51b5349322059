import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../test/support/cli.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { findChromium } from "../support/chromium.js";

const CONFIG = `export default { reporter: "json", use: { permissions: ["local-network-access"], launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`;
const SPEC = `
  import { expect, test } from "agui-mock/playwright";

  test.use({ mockOptions: { speed: "instant", scenarios: { default: "One two three four" } } });

  async function ask(page, content) {
    await page.route("https://app.invalid/**", (route) => route.fulfill({ contentType: "text/html", body: "<p></p>" }));
    await page.goto("https://app.invalid/");
    await page.evaluate((content) => {
      const body = JSON.stringify({ threadId: "t", runId: "r", messages: [{ id: "m", role: "user", content }] });
      const request = new Request("https://api.invalid/chat", { method: "POST", body, headers: { authorization: "x" } });
      fetch(request).then(async (response) => {
        for await (const text of response.body.pipeThrough(new TextDecoderStream())) document.body.append(text);
      });
    }, content);
  }

  test("streams", async ({ page, mock }) => {
    await ask(page, "Hi #pause");
    const run = await mock.paused({ timeout: 20000 });
    await expect(page.locator("body")).toContainText("two", { timeout: 20000 });
    await expect(page.locator("body")).not.toContainText("three");
    await run.resume();
    await expect(page.locator("body")).toContainText("RUN_FINISHED", { timeout: 20000 });
    expect(run.headers).toHaveProperty("authorization");
    expect(await page.evaluate(async () => (await fetch("/save", { method: "POST", body: "{}" })).text())).toBe("<p></p>");
  });

  test("fails", async ({ page }) => {
    await ask(page, "A failing test");
    await expect(page.locator("body")).toContainText("RUN_FINISHED", { timeout: 20000 });
    throw new Error("on purpose");
  });`;

test("each Playwright test streams from its own mock, and a failed one gets the journal", async () => {
  const cwd = folderOf({ "playwright.config.mjs": CONFIG, "chat.spec.mjs": SPEC });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/agui-mock"), "junction");
  const program = join(ROOT, "node_modules/@playwright/test/cli.js");
  const { stdout } = await cli(["test"], { cwd, program, env: { CHROMIUM_PATH: findChromium() } });
  const [streams, fails] = JSON.parse(stdout).suites[0].specs.map(({ tests }) => tests[0].results[0]);
  expect([streams.errors, streams.attachments]).toEqual([[], []]);
  expect(fails.error.message).toContain("on purpose");
  const journal = fails.attachments.find(({ name }) => name === "agui-mock journal");
  expect(JSON.parse(Buffer.from(journal.body, "base64"))).toMatchObject([{ prompt: "A failing test" }]);
}, 180_000);
