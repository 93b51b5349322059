import { once } from "node:events";
import { join } from "node:path";
import express from "express";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.js";
import { ROOT } from "./files.js";

/** Listens on a free loopback port until the test ends, and returns the URL. */
export async function listening(app) {
  const server = app.listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** One Chromium for a test file. The result opens a blank page on a port of its own, which also serves dist/esm. */
export function sharedChromium() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  return async () => {
    const app = express()
      .get("/", (_, response) => response.send("<!doctype html><title>A frontend</title>"))
      .use(express.static(join(ROOT, "dist/esm")));
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(await listening(app));
    return page;
  };
}
