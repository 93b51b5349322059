import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { mockFor } from "../../test/support/mock.js";
import { findChromium } from "../support/chromium.js";

/** A team's name for a mock. In this browser it is loopback, and no other name but localhost resolves. */
export const TEAM_HOST = "mock.example.com";

let browser: Browser;
beforeAll(async () => {
  const rules = `MAP ${TEAM_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1`;
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: [`--host-resolver-rules=${rules}`, "--no-proxy-server", "--disable-quic"],
  });
});
afterAll(() => browser.close());

/** A tab that ends with the test, and fails it if the page threw, broke its policy or asked another site for anything. */
export async function open(url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(20_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  );
  await context.exposeFunction("violated", (directive) => faults.push(directive));
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => violated(event.violatedDirective)),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** By keyboard, so that every test also proves that this works. */
export function press(within, name) {
  return within.getByRole("button", { name, exact: true }).press("Enter");
}

export function pick(page, name) {
  return page.getByRole("radio", { name, exact: true }).press("Space");
}

export function region(page, name) {
  return page.getByRole("region", { name, exact: true });
}

export function rows(page, list) {
  return page.getByRole("listbox", { name: list }).getByRole("option");
}

/** Waits for an element's text to satisfy the matcher that follows. */
export function textIn(locator) {
  return expect.poll(async () => (await locator.allTextContents()).join("\n"));
}

export async function send(page, prompt, faults = "") {
  await page.getByRole("textbox", { name: "Faults" }).fill(faults);
  await page.getByLabel("Prompt").fill(prompt);
  await page.getByLabel("Prompt").press("Enter");
}

/** What a press on a copy button puts on the clipboard, read by pasting it. */
export async function copied(page, within, name) {
  await page.getByText("Copied", { exact: true }).waitFor({ state: "detached" });
  await press(within, name);
  await page.getByText("Copied", { exact: true }).waitFor();
  await page.evaluate(() => {
    window.pasted = new Promise((resolve) => {
      addEventListener("paste", (event) => resolve(event.clipboardData.getData("text/plain")), { once: true });
    });
  });
  await page.keyboard.press("ControlOrMeta+V");
  return page.evaluate("pasted");
}

export function goTo(page, view) {
  return page.getByRole("navigation").getByRole("link", { name: view }).press("Enter");
}

/** Try it, on a mock of its own. */
export async function tryIt(options?) {
  const mock = await mockFor(options);
  const page = await open(`${mock.url}/#try`);
  return { mock, page, chat: region(page, "Conversation") };
}

/** Waits for the run in Try it to be over. */
export function over(page) {
  return page.getByRole("button", { name: "New conversation" }).waitFor();
}
