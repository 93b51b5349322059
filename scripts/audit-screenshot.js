// Makes docs/audit.png, from an audit of the tests' chat page. Run `npm run build` first.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import express from "express";
import { audit } from "../dist/esm/playwright.js";
import { findChromium } from "./chromium.js";

const server = express().use(express.static("e2e/audit/app")).listen(0, "127.0.0.1");
await once(server, "listening");
const out = mkdtempSync(join(tmpdir(), "agui-mock-audit-"));
// Grey text edges make a smaller file than coloured ones, and scale better.
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-lcd-text"] });
try {
  const page = await browser.newPage({ viewport: { width: 640, height: 340 } });
  await page.goto(`http://localhost:${server.address().port}/?with=silent-drop,html-as-source`);
  await audit(page, { out });
  await page.setViewportSize({ width: 1100, height: 800 });
  await page.goto(pathToFileURL(join(out, "index.html")).href);
  await page.screenshot({ path: "docs/audit.png" });
} finally {
  await browser.close();
  server.close();
  rmSync(out, { recursive: true });
}
