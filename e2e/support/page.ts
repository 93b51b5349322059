import { join } from "node:path";
import express from "express";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { ROOT } from "../../test/support/files.js";
import { listening } from "../../test/support/listening.js";
import { launchChromium } from "./chromium.js";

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
    await page.goto((await listening(app)).url);
    return page;
  };
}
