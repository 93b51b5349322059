// Makes docs/console.png. Run `npm run build` first.
import { chromium } from "playwright-core";
import { startMock } from "../dist/esm/index.js";
import { findChromium } from "./chromium.js";

// Grey text edges make a smaller file than coloured ones, and scale better.
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-lcd-text"] });
const mock = await startMock({ seed: 1, responses: [], logLevel: "silent" });
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 786 } });
  await page.goto(`${mock.url}/#try`);
  await page.getByRole("button", { name: "weather" }).click();
  await page.getByRole("button", { name: "New conversation" }).waitFor();
  await page.getByLabel("Prompt").fill("#approval Refund order 1042");
  await page.getByLabel("Prompt").press("Enter");
  await page.getByRole("button", { name: "Approve" }).waitFor();
  await page.getByLabel("Run", { exact: true }).selectOption("0");
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, 0));
  await page.getByLabel("Prompt").blur();
  await page.screenshot({ path: "docs/console.png" });
} finally {
  await Promise.all([browser.close(), mock.close()]);
}
