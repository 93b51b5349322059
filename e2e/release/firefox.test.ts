import { execFileSync } from "node:child_process";
import { launch } from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serving } from "../../test/support/cli.js";
import { listening } from "../../test/support/listening.js";
import { mockFor, parseEvents, runInput, textOf } from "../../test/support/mock.js";

/** A team's name for a mock, on plain HTTP. */
const TEAM_HOST = "mock.example.com";

const PREFERENCES = {
  // Every name resolves to loopback, so nothing that Firefox asks for by itself can leave this machine.
  "network.dns.forceResolve": "127.0.0.1",
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
  "telemetry.fog.test.localhost_port": -1,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "dom.security.https_first": false,
};

function findFirefox() {
  try {
    return process.env.FIREFOX_PATH || execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  } catch (cause) {
    throw new Error("There is no Firefox. Install it (apt-get install firefox-esr) or set FIREFOX_PATH.", { cause });
  }
}

let browser;
beforeAll(async () => {
  browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    extraPrefsFirefox: PREFERENCES,
    // A release build ignores the address for its remote settings without this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
    defaultViewport: { width: 1280, height: 800 },
    timeout: 180_000,
  });
});
afterAll(() => browser?.close());

/** A tab that ends with the test, and fails it if the page threw. */
async function open(url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Runs in the page. Gives the text that it has read at the end, and keeps the text so far in `window.received`. */
async function readStream(url, body) {
  const headers = { "Content-Type": "application/json", Authorization: "Bearer test" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), credentials: "include" });
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  window.received = "";
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      window.received += decoder.decode(read.value, { stream: true });
    }
    return { text: window.received, broke: false };
  } catch {
    return { text: window.received, broke: true };
  }
}

test("a page on another origin reads a stream as it comes, and all the events before a drop", async () => {
  const mock = await mockFor({ scenarios: { greeting: "Grüße from the mock, in a few more words than one." } });
  const app = await listening((_, response) => response.setHeader("content-type", "text/html").end("<h1>App</h1>"));
  const page = await open(app.url);

  const whole = page.evaluate(readStream, `${mock.url}/agent`, runInput("greeting #pause=3"));
  await expect.poll(async () => parseEvents(await page.evaluate("window.received ?? ''")).length).toBe(3);
  await (await mock.paused()).resume();
  expect([textOf(parseEvents((await whole).text)), (await whole).broke]).toEqual([
    "Grüße from the mock, in a few more words than one.",
    false,
  ]);

  const { text, broke } = await page.evaluate(readStream, `${mock.url}/agent`, runInput("Hello #drop=12"));
  expect([parseEvents(text).length, broke]).toEqual([12, true]);
});

test("Try it holds an approval, and copies on a plain-HTTP host name", { timeout: 180_000 }, async () => {
  const { url } = await serving(["--port", "0", "--speed", "instant", "--allow-host", TEAM_HOST]);
  const origin = url.replace("localhost", TEAM_HOST);
  const page = await open(`${origin}/#try`);
  const prompt = await page.waitForSelector("textarea");
  const click = async (name) => (await page.waitForSelector(`button::-p-text(${name})`)).click();
  const shown = () => expect.poll(() => page.$eval("main", (main) => main.textContent));

  await prompt.type("#approval");
  await prompt.press("Enter");
  await click("Approve");
  await shown().toContain("I refunded");

  expect(await page.evaluate("[isSecureContext, typeof navigator.clipboard]")).toEqual([false, "undefined"]);
  await prompt.type("#approval");
  await click("Copy link");
  await shown().toContain("Copied");
  await prompt.focus();
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await expect.poll(() => prompt.evaluate(({ value }) => value)).toBe(`${origin}/#try?route=agent&prompt=%23approval`);
});
