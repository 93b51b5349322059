import { AuditError, firstLineOf, within } from "./audit-error.js";
import type { View } from "./view.js";
import { PATIENT, type Visit } from "./visit.js";

const SETUP_SECONDS = 20;
/** In milliseconds. A page that takes longer gets fewer tabs at a time. */
const SLOW = 5000;

/** `again` reloads the address that the page has by now. */
export async function load({ page, site }: Visit, again = false): Promise<void> {
  const advice = "Check that the app is running at that address.";
  const began = performance.now();
  const options = { waitUntil: "domcontentloaded", timeout: site.loadSeconds * 1000 } as const;
  const response = await (again ? page.reload(options) : page.goto(site.url, options)).catch((error: Error) => {
    if (error.name !== "TimeoutError") {
      throw new AuditError(`The page did not load: ${firstLineOf(error).split(" at ")[0]}. ${advice}`);
    }
    throw new AuditError(`The page did not load: it hung for ${site.loadSeconds} s. Give it longer with --timeout.`);
  });
  site.learned.loadsSlowly ??= performance.now() - began > SLOW;
  // Some hosts serve an app with a 404, and a setup may be about to answer a 401.
  const status = response?.status() ?? 200;
  if (status >= 500) throw new AuditError(`The page did not load: HTTP ${status}. ${advice}`);
  await page.waitForLoadState("load", { timeout: 3000 }).catch(() => {});
}

/** Waits for as long as the page still gets replies to its requests, or waits for one, up to --timeout. */
export async function untilLoaded(visit: Visit, holds: (view: View) => unknown): Promise<boolean> {
  const deadline = performance.now() + visit.site.loadSeconds * 1000;
  for (;;) {
    const { done } = visit.loading;
    if (await visit.until(holds, PATIENT.long / 2)) return true;
    const isLoading = visit.loading.waiting.size > 0 || visit.loading.done > done;
    if (!isLoading || performance.now() > deadline) return visit.until(holds, PATIENT.long / 2);
  }
}

export async function runSetup({ page, site }: Visit): Promise<void> {
  const late = (): Error => new Error(`it did not finish within ${SETUP_SECONDS} s`);
  try {
    await within(SETUP_SECONDS * 1000, (async () => site.setup?.(page))(), late);
  } catch (error) {
    throw new AuditError(`--setup failed: ${firstLineOf(error)}. It gets a fresh page at the URL for every case.`);
  }
}

export async function restoreSessionStorage({ page, site }: Visit): Promise<void> {
  if (!site.sessionStorage) return;
  const restore = ([origin, entries]: readonly [string, [string, string][]]): void => {
    if (location.origin !== origin || sessionStorage.length > 0) return;
    for (const [key, value] of entries) sessionStorage.setItem(key, value);
  };
  await page.addInitScript(restore, [new URL(site.url).origin, site.sessionStorage] as const);
}
