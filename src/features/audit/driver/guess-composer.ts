// Finds the composer of a page that the audit has not seen before.
import { show } from "../../../core/text/messages.js";
import type { Box } from "../page/reading.js";
import { questionOf } from "./answers.js";
import { AuditError, StartOver } from "./audit-error.js";
import { submit, type } from "./composer.js";
import { asksForLogin, launchers, likeliestBoxes, lookOf } from "./controls.js";
import { untilLoaded } from "./load-page.js";
import { click, elementOf, type View } from "./view.js";
import type { Visit } from "./visit.js";

/** In milliseconds: how long a page must stay the same to count as ready, and how long a panel gets to open. */
export const STEADY = 240;
export const OPENING = 1500;
const LOG_IN = "use --storage-state FILE or --setup FILE";

export function launchersOn({ view, page }: Visit): ReturnType<typeof launchers> {
  return launchers(view, page.viewportSize()?.height ?? 0);
}

export function boxesSince({ boxes }: View, view: View): View["boxes"] {
  return view.boxes.filter((box) => !box.aside && !boxes.some(({ id, frame }) => id === box.id && frame === box.frame));
}

/** Tries the likeliest box, while nothing can reach a backend. */
async function takesMessage(visit: Visit): Promise<boolean> {
  const { view, markers, guard } = visit;
  const [box] = likeliestBoxes(view).best;
  const text = questionOf(markers.question);
  if (!box || !(await type(visit, text, () => elementOf(box)))) return false;
  const works = (): boolean =>
    visit.runs().length > 0 || (visit.shows(markers.question) && guard.held.some(({ method }) => method !== "GET"));
  for (const way of ["Enter", "button"] as const) {
    await submit(visit, way, view, text);
    if (await visit.until(works, OPENING)) return true;
  }
  return false;
}

/** Clicks the likeliest launchers until one shows a new text box, and returns those boxes. */
async function tryLaunchers(visit: Visit): Promise<View["boxes"]> {
  const before = visit.view;
  const added = (view: View): View["boxes"] => boxesSince(before, view);
  visit.guard.loadsFrames = true;
  for (const launcher of launchersOn(visit)) {
    const element = await elementOf(launcher);
    if (!element) continue;
    await click(element);
    if (await visit.until((view) => added(view).length > 0, OPENING)) {
      const view = await visit.watch(STEADY);
      if (asksForLogin(view)) return [];
      visit.site.learned.launcher = lookOf(launcher);
      return added(view);
    }
    await visit.page.keyboard.press("Escape");
  }
  return [];
}

async function whyNoBox({ requests, exceptions, guard }: Visit): Promise<string> {
  const status = (await requests[0]?.response())?.status() ?? 200;
  if (status >= 400) return `The page is an HTTP ${status} with no chat. Check the URL. For a login, ${LOG_IN}.`;
  if (exceptions[0]) return `The page shows no chat, and its script threw: ${exceptions[0]}. Mend that first.`;
  const held = guard.held.length > 0 ? " The requests that its guessed clicks set off were held back." : "";
  return `No composer was found: the page shows no text box.${held} Name it with --input SELECTOR, or the button that opens the chat with --open SELECTOR. For a login, ${LOG_IN}.`;
}

async function choose(visit: Visit, view: View, boxes: View["boxes"]): Promise<Box> {
  if (asksForLogin(view)) throw new AuditError(`The page asks for a password. To log in, ${LOG_IN}.`);
  const { best } = likeliestBoxes(view, boxes.length > 0 ? boxes : view.boxes);
  if (best.length > 1) {
    const names = best.slice(0, 5).map(({ tag, name }) => `${tag} ${show(name)}`);
    throw new AuditError(
      `The page has several text boxes that could be the composer: ${names.join(", ")}. Name it with --input SELECTOR.`,
    );
  }
  if (!best[0]) throw new AuditError(await whyNoBox(visit));
  visit.site.learned.otherBoxes = view.boxes.map(({ name }) => name).filter((name) => name !== best[0]?.name);
  return best[0];
}

/** `closed` is the page before the click that --open asks for. */
export async function guessComposer(visit: Visit, closed: View | undefined): Promise<Box> {
  if (closed) await visit.until((view) => boxesSince(closed, view).length > 0, OPENING);
  const isLikely = (view: View): boolean => likeliestBoxes(view).isLikely;
  await untilLoaded(visit, (view) => view.boxes.length > 0 || (!closed && launchersOn(visit).length > 0));
  // The chat may come later than the page's search box or its buttons.
  await visit.until(isLikely, OPENING);
  const view = await visit.watch(STEADY);
  if (closed || isLikely(view) || asksForLogin(view) || launchersOn(visit).length === 0) {
    return choose(visit, view, closed ? boxesSince(closed, view) : []);
  }
  await visit.guard.hold("all");
  const opened = (await takesMessage(visit)) ? undefined : await tryLaunchers(visit);
  visit.site.learned.composer = await choose(
    visit,
    opened?.length || view.boxes.length === 0 ? visit.view : view,
    opened ?? [],
  );
  // A guess may have set off something that the page sends later, so this tab never gets to write.
  throw new StartOver();
}
