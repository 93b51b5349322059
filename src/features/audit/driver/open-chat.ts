import { show } from "../../../core/text/messages.js";
import { AuditError } from "./audit-error.js";
import { stopListeningForClosing } from "./closing.js";
import { findComposer } from "./composer.js";
import { asksForLogin, lookOf } from "./controls.js";
import { guessComposer, launchersOn, OPENING, STEADY } from "./guess-composer.js";
import { load, restoreSessionStorage, runSetup, untilLoaded } from "./load-page.js";
import { click, elementAt, elementOf, type View } from "./view.js";
import { PATIENT, type Visit } from "./visit.js";

function hasChatOrLauncher(visit: Visit, view: View): boolean {
  return !asksForLogin(view) && (view.boxes.length > 0 || launchersOn(visit).length > 0);
}

const hasLauncher = ({ site }: Visit): boolean => !!site.selectors.open || site.learned.launcher !== undefined;

/** Returns the page as it was before the click. */
async function clickLauncher(visit: Visit): Promise<View> {
  const { guard, site } = visit;
  const { open } = site.selectors;
  const find = async (): ReturnType<typeof elementOf> => {
    if (open) return elementAt(visit.page, open);
    const all = launchersOn(visit);
    const button = all.find((button) => lookOf(button) === site.learned.launcher) ?? all[0];
    return button && elementOf(button);
  };
  await untilLoaded(visit, find);
  const closed = await visit.watch(STEADY);
  const element = await find();
  if (!element && open) throw new AuditError(`--open ${show(open)} matches nothing that is visible.`);
  if (!open) await guard.hold("all");
  guard.loadsFrames = true;
  if (element) await click(element);
  return closed;
}

function whyNoComposer({ site, exceptions, guard }: Visit): string {
  const threw = exceptions[0] ? ` The page's script threw: ${exceptions[0]}.` : "";
  if (site.selectors.input) {
    return `--input ${show(site.selectors.input)} matches no text box that is visible and enabled.${threw} If a button opens the chat, name it with --open SELECTOR.`;
  }
  const advice =
    guard.held.length > 0
      ? "The requests that a guessed click set off were held back. Name the button that opens the chat with --open SELECTOR."
      : "If the app needs something first, use --setup FILE, or stubs in --responses DIR.";
  return `The composer is missing or disabled.${threw} ${advice}`;
}

/** Loads the page, and gets as far as a composer that takes text. */
export async function openChat(visit: Visit): Promise<void> {
  const { setup, selectors, learned } = visit.site;
  await restoreSessionStorage(visit);
  await load(visit);
  if (setup) {
    await runSetup(visit);
    // A setup may end on another page, or only set a cookie.
    learned.reloadsAfterSetup ??= !(await visit.until((view) => hasChatOrLauncher(visit, view), PATIENT.short));
    if (learned.reloadsAfterSetup) await load(visit);
  }
  const closed = hasLauncher(visit) ? await clickLauncher(visit) : undefined;
  if (!selectors.input) learned.composer ??= await guessComposer(visit, selectors.open ? closed : undefined);
  if (!(await untilLoaded(visit, () => findComposer(visit)))) throw new AuditError(whyNoComposer(visit));
  await visit.until(() => visit.runs("").every(({ status }) => status !== "streaming"));
  const { hasModal, boxes } = await visit.watch(STEADY);
  // A dialog with no text box of its own, such as a welcome, is closed as a user would close it.
  if (hasModal && boxes.every(({ inDialog, frame }) => !inDialog && !frame.parentFrame())) {
    await visit.page.keyboard.press("Escape");
    await visit.watch(STEADY);
  }
  learned.isInDialog ??= visit.view.hasModal;
  visit.opened = visit.view;
  visit.guard.loadsFrames = false;
}

/** Reloads the page, as a user would, and opens the chat again if it has closed. */
export async function reloadChat(visit: Visit): Promise<void> {
  visit.guard.isLearning = false;
  await visit.guard.hold("nothing");
  await stopListeningForClosing(visit.page.context());
  await load(visit, true);
  if (hasLauncher(visit) && !(await visit.until(() => findComposer(visit), OPENING))) await clickLauncher(visit);
  await untilLoaded(visit, ({ boxes }) => boxes.length > 0);
  await visit.watch(STEADY);
  await visit.guard.hold("writes");
}
