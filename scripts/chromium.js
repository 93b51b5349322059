import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** CHROMIUM_PATH, then PATH, then Playwright's own build, which is installed if it is missing. */
export function findChromium() {
  const setting = process.env.CHROMIUM_PATH;
  if (setting && !existsSync(setting)) throw new Error(`CHROMIUM_PATH is ${setting}, but there is no such file.`);
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));
  const found = setting || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
  if (found) return found;

  const cli = join(dirname(createRequire(import.meta.url).resolve("playwright-core/package.json")), "cli.js");
  try {
    execFileSync(process.execPath, [cli, "install", "chromium", "--no-shell"], { stdio: "inherit" });
  } catch (cause) {
    throw new Error("Chromium could not be downloaded. Install it (apt-get install chromium) or set CHROMIUM_PATH.", {
      cause,
    });
  }
  return chromium.executablePath();
}
