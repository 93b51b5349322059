import { show } from "../../../core/text/messages.js";
import type { Box } from "../page/reading.js";
import { AuditError, firstLineOf, within } from "./audit-error.js";
import { findComposer } from "./composer.js";
import { launchers, likeliestBoxes, lookOf } from "./controls.js";
import { click, elementAt, elementOf, type View } from "./view.js";
import { PATIENT, type Visit } from "./visit.js";

const LOAD_SECONDS = 20;
const SETUP_SECONDS = 20;
/** In milliseconds: how long a page must stay the same to count as ready, and how long a panel gets to open. */
const STEADY = 240;
const OPENING = 1500;

async function load({ page, site }: Visit): Promise<void> {
  const advice = "Check that the app is running at that address.";
  const response = await page
    .goto(site.url, { waitUntil: "domcontentloaded", timeout: LOAD_SECONDS * 1000 })
    .catch((error: Error) => {
      const cause =
        error.name === "TimeoutError" ? `it hung for ${LOAD_SECONDS} s` : firstLineOf(error).split(" at ")[0];
      throw new AuditError(`The page did not load: ${cause}. ${advice}`);
    });
  // Some hosts serve an app with a 404, and a setup may be about to answer a 401.
  const status = response?.status() ?? 200;
  if (status >= 500) throw new AuditError(`The page did not load: HTTP ${status}. ${advice}`);
  await page.waitForLoadState("load", { timeout: 3000 }).catch(() => {});
}

async function runSetup({ page, site }: Visit): Promise<void> {
  const late = (): Error => new Error(`it did not finish within ${SETUP_SECONDS} s`);
  try {
    await within(SETUP_SECONDS * 1000, (async () => site.setup?.(page))(), late);
  } catch (error) {
    throw new AuditError(`--setup failed: ${firstLineOf(error)}. It gets a fresh page at the URL for every case.`);
  }
}

function hasChatOrLauncher(visit: Visit, view: View): boolean {
  return !view.hasPassword && (view.boxes.length > 0 || launchersOn(visit).length > 0);
}

function launchersOn({ view, page }: Visit): ReturnType<typeof launchers> {
  return launchers(view, page.viewportSize()?.height ?? 0);
}

function boxesSince({ boxes }: View, view: View): View["boxes"] {
  return view.boxes.filter((box) => !box.aside && !boxes.some(({ id, frame }) => id === box.id && frame === box.frame));
}

/** Clicks the likeliest launchers until one shows a new text box, and returns those boxes. */
async function tryLaunchers(visit: Visit): Promise<View["boxes"]> {
  const before = visit.view;
  const added = (view: View): View["boxes"] => boxesSince(before, view);
  for (const launcher of launchersOn(visit)) {
    const element = await elementOf(launcher);
    if (!element) continue;
    await click(element);
    if (await visit.until((view) => added(view).length > 0, OPENING)) {
      const view = await visit.watch(STEADY);
      if (view.hasPassword) return [];
      visit.site.learned.launcher = lookOf(launcher);
      return added(view);
    }
    await visit.page.keyboard.press("Escape");
  }
  return [];
}

/** `closed` is the page before the click that --open asks for. */
async function guessComposer(visit: Visit, closed: View | undefined): Promise<Box> {
  const mayLaunch = !closed;
  if (closed) await visit.until((view) => boxesSince(closed, view).length > 0, OPENING);
  const isLikely = (view: View): boolean => likeliestBoxes(view).isLikely;
  await visit.until((view) => view.boxes.length > 0 || (mayLaunch && launchersOn(visit).length > 0), PATIENT.long);
  // The chat may come later than the page's search box or its buttons.
  await visit.until(isLikely, OPENING);
  const view = await visit.watch(STEADY);
  let opened = closed ? boxesSince(closed, view) : [];
  if (mayLaunch && !isLikely(view) && !view.hasPassword) opened = await tryLaunchers(visit);
  if (visit.view.hasPassword && !isLikely(visit.view)) {
    throw new AuditError("The page asks for a password. Log in with --storage-state FILE or --setup FILE.");
  }
  const { best } = likeliestBoxes(visit.view, opened.length > 0 ? opened : visit.view.boxes);
  if (best.length > 1) {
    const names = best.slice(0, 5).map(({ tag, name }) => `${tag} ${show(name)}`);
    throw new AuditError(
      `The page has several text boxes that could be the composer: ${names.join(", ")}. Name it with --input SELECTOR.`,
    );
  }
  visit.site.learned.otherBoxes = visit.view.boxes.map(({ name }) => name).filter((name) => name !== best[0]?.name);
  if (best[0]) return best[0];
  const status = (await visit.requests[0]?.response())?.status() ?? 200;
  if (status >= 400)
    throw new AuditError(
      `The page is an HTTP ${status} with no chat. Check the URL. For a login, use --storage-state FILE or --setup FILE.`,
    );
  throw new AuditError(
    "No composer was found: the page shows no text box. Name it with --input SELECTOR, or the button that opens the chat with --open SELECTOR. For a login, use --storage-state FILE or --setup FILE.",
  );
}

/** Returns the page as it was before the click. */
async function clickLauncher(visit: Visit): Promise<View> {
  const { selectors, learned } = visit.site;
  const find = async (): ReturnType<typeof elementOf> => {
    if (selectors.open) return elementAt(visit.page, selectors.open);
    const button = launchersOn(visit).find((button) => lookOf(button) === learned.launcher) ?? launchersOn(visit)[0];
    return button && elementOf(button);
  };
  await visit.until(find, PATIENT.long);
  const closed = await visit.watch(STEADY);
  const element = await find();
  if (element) await click(element);
  else if (selectors.open) throw new AuditError(`--open ${show(selectors.open)} matches nothing that is visible.`);
  return closed;
}

/** Loads the page, and gets as far as a composer that takes text. */
export async function openChat(visit: Visit): Promise<void> {
  const { setup, selectors, learned, sessionStorage: entries } = visit.site;
  if (entries) {
    const restore = ([origin, entries]: readonly [string, [string, string][]]): void => {
      if (location.origin !== origin || sessionStorage.length > 0) return;
      for (const [key, value] of entries) sessionStorage.setItem(key, value);
    };
    await visit.page.addInitScript(restore, [new URL(visit.site.url).origin, entries] as const);
  }
  await load(visit);
  if (setup) {
    await runSetup(visit);
    // A setup may end on another page, or only set a cookie.
    learned.reloadsAfterSetup ??= !(await visit.until((view) => hasChatOrLauncher(visit, view), PATIENT.short));
    if (learned.reloadsAfterSetup) await load(visit);
  }
  const closed = selectors.open || learned.launcher !== undefined ? await clickLauncher(visit) : undefined;
  if (!selectors.input) learned.composer ??= await guessComposer(visit, selectors.open ? closed : undefined);
  if (!(await visit.until(() => findComposer(visit), PATIENT.long))) {
    throw new AuditError(
      selectors.input
        ? `--input ${show(selectors.input)} matches no text box that is visible and enabled. If a button opens the chat, name it with --open SELECTOR.`
        : "The composer is missing or disabled. If the app needs something first, use --setup FILE, or stubs in --responses DIR.",
    );
  }
  await visit.until(() => visit.runs("").every(({ status }) => status !== "streaming"));
  const { hasModal, boxes } = await visit.watch(STEADY);
  // A dialog with no text box of its own, such as a welcome, is closed as a user would close it.
  if (hasModal && boxes.every(({ inDialog, frame }) => !inDialog && !frame.parentFrame())) {
    await visit.page.keyboard.press("Escape");
    await visit.watch(STEADY);
  }
  learned.isInDialog ??= visit.view.hasModal;
}
