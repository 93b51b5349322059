import type { Page } from "@playwright/test";
import { hideInText } from "../../core/credentials/hiding.js";
import { markKnown, readBaseline } from "./baseline.js";
import { CHECKS } from "./checks/index.js";
import { AuditError, firstLineOf } from "./driver/audit-error.js";
import { launchBrowser } from "./driver/browser.js";
import type { AuditMock, Site, StartServer } from "./driver/site.js";
import type { AuditOptions } from "./options.js";
import { checkOptions, chosenBy, pageUrlOf, readStorageState } from "./read-options.js";
import type { AuditReport, CheckResult } from "./report/report.js";
import { learnHealthy, runChecks } from "./run-checks.js";
import { takeStates } from "./states.js";
import { Tabs } from "./tabs.js";
import { prepareFiles, saveScreenshot, writeFiles } from "./write-files.js";

export interface AuditServices {
  startServer: StartServer;
  /** Called once the browser is up. */
  onStart?(): void;
  /** Called as each check ends. They end in no fixed order. */
  onProgress?(result: CheckResult, total: number): void;
  /** Called when the checks are over, if the sheet of states follows. */
  onStates?(): void;
}

const LOAD_SECONDS = 120;
const VIEWPORT = { width: 1280, height: 720 };

/** The audit leaves a test's page alone, and works in fresh tabs that have its login. */
async function loginOf(page: Page): Promise<Pick<Site, "contextOptions" | "sessionStorage">> {
  const storageState = await page.context().storageState({ indexedDB: true });
  return {
    contextOptions: { storageState, viewport: page.viewportSize() ?? VIEWPORT },
    sessionStorage: await page.evaluate(() => Object.entries<string>(sessionStorage)),
  };
}

/** A mock on the given port is started once here, so that a port in use or a bad stub is reported at once. */
async function startProbeMock(startServer: StartServer, { port, responses }: AuditOptions): Promise<AuditMock> {
  try {
    if (port !== undefined) await (await startServer({ port, responses: [], logLevel: "silent" })).mock.close();
    return (await startServer({ responses, logLevel: "silent" })).mock;
  } catch (error) {
    const advice = /EADDRINUSE/.test(`${error}`)
      ? `. Stop what is on --port ${port}: the audit starts its own mock.`
      : "";
    throw new AuditError(
      `The mock did not start: ${error instanceof Error ? error.message : firstLineOf(error)}${advice}`,
    );
  }
}

/** Throws an AuditError on wrong use, or if the UI cannot be driven. A failed check is in the report. */
export async function runAudit(
  target: Page | string | URL,
  options: AuditOptions,
  { startServer, onStart, onProgress, onStates }: AuditServices,
): Promise<AuditReport> {
  checkOptions(options);
  const page = typeof target === "object" && !(target instanceof URL) ? target : undefined;
  const url = pageUrlOf(page ? page.url() : `${target}`);
  const { input, send, stop, open, newChat, followUp, setup, port, responses } = options;
  const chosen = chosenBy(options.only);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const storageState = options.storageState === undefined ? undefined : readStorageState(options.storageState);
  const login = page ? await loginOf(page) : { contextOptions: { viewport: VIEWPORT, storageState } };
  prepareFiles(options);

  const closers: (() => Promise<void>)[] = [];
  try {
    const probeMock = await startProbeMock(startServer, options);
    closers.push(() => probeMock.close());
    const borrowed = page?.context().browser();
    const browser = borrowed ?? (await launchBrowser(options.headed ?? false));
    const selectors = { input, send, stop, open, newChat, followUp };
    const tabs = new Tabs({
      ...login,
      url: url.href,
      browser,
      setup,
      selectors,
      startServer,
      responses,
      port,
      loadSeconds: options.timeout ?? LOAD_SECONDS,
      allowWrites: options.allowWrites ?? false,
      usualRequests: new Set(),
      heldBack: new Map(),
      learned: {},
    });
    closers.push(() => tabs.close());
    if (!borrowed) closers.push(() => browser.close());

    onStart?.();
    const healthy = await learnHealthy(tabs, probeMock.url);
    const checks = chosen.checks.filter(({ isForWidgets }) => !isForWidgets || healthy.run?.route === "answer");
    if (checks.length === 0 && chosen.checks.length > 0) {
      throw new AuditError(
        "--only names checks for answer widgets alone, but the page does not call the answer route.",
      );
    }
    const onResult = (result: CheckResult): void => onProgress?.(markKnown(result, baseline), checks.length);
    const results = await runChecks(checks, tabs, healthy, onResult);
    // The sheet is part of the HTML alone.
    const hasStates = chosen.hasStates && options.out !== undefined;
    if (hasStates) onStates?.();
    const states = hasStates ? await takeStates(tabs, healthy) : [];
    const report = {
      url: hideInText(url.username ? url.origin + url.pathname + url.search + url.hash : `${page ? url : target}`),
      checks: results.checks.map((result) => markKnown(result, baseline)),
      heldBack: [...tabs.site.heldBack].map(([request, count]) => ({ request, count })),
    };
    writeFiles({ report, texts: CHECKS, evidence: results.evidence, states }, options);
    return report;
  } catch (error) {
    if (error instanceof AuditError) {
      error.message = hideInText(error.message);
      saveScreenshot(error, options);
    }
    throw error;
  } finally {
    await Promise.all(closers.map((close) => close()));
  }
}
