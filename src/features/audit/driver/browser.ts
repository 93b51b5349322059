import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import type { Browser, BrowserType, LaunchOptions } from "@playwright/test";
import { AuditError, firstLineOf } from "./audit-error.js";

const PACKAGES = ["@playwright/test", "playwright", "playwright-core"];
const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const INSTALL_BROWSER = "Run: npx playwright install chromium. Or set CHROMIUM_PATH to an installed Chrome.";
/**
 * Chromium draws two pages for the address bar of every window, which doubles the cost of a fresh tab. This flag
 * replaces Playwright's own, so it also names what must stay off: upgrades to https, and calls to Google.
 */
const FEATURES_OFF = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,ThirdPartyStoragePartitioning,PaintHolding,DestroyProfileOnBrowserClose",
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate",
];

/** The project's own Playwright comes first, because its browsers are the ones that are installed. */
function findPlaywright(): BrowserType {
  for (const from of [join(process.cwd(), "package.json"), import.meta.url]) {
    const require = createRequire(from);
    for (const name of PACKAGES) {
      try {
        require.resolve(name);
      } catch {
        continue;
      }
      return require(name).chromium;
    }
  }
  throw new AuditError("The audit needs Playwright, which is not installed. Run: npm install -D @playwright/test");
}

function findProgram(chromium: BrowserType, headed: boolean): LaunchOptions {
  const setting = process.env.CHROMIUM_PATH;
  if (setting && !existsSync(setting)) {
    throw new AuditError(`CHROMIUM_PATH is ${JSON.stringify(setting)}, but there is no such file. ${INSTALL_BROWSER}`);
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders.flatMap((folder) => PROGRAMS.map((name) => join(folder, name)));
  const executablePath = setting || [chromium.executablePath(), ...onPath].find((path) => existsSync(path));
  return { headless: !headed, executablePath, args: [`--disable-features=${FEATURES_OFF}`] };
}

/** Playwright closes the browser on Ctrl-C, and whenever the process ends. */
export async function launchBrowser(headed: boolean): Promise<Browser> {
  const chromium = findPlaywright();
  const options = findProgram(chromium, headed);
  try {
    return await chromium.launch(options);
  } catch (error) {
    // On macOS and Windows, Chrome is not on the PATH, but Playwright knows where it is.
    const chrome =
      !options.executablePath && (await chromium.launch({ ...options, channel: "chrome" }).catch(() => {}));
    if (chrome) return chrome;
    const advice = headed && options.executablePath ? "If there is no display, leave out --headed." : INSTALL_BROWSER;
    throw new AuditError(`No Chrome or Chromium could be started: ${firstLineOf(error)}. ${advice}`);
  }
}
