import { show } from "../../../core/text/messages.js";
import { questionOf } from "./answers.js";
import { AuditError } from "./audit-error.js";
import { carries, type Sending, send } from "./composer.js";
import { newButtons, saysRetry } from "./controls.js";
import { click, elementOf, unlessFrozen, type View } from "./view.js";
import { NEXT_ANSWER, type Visit } from "./visit.js";

/** What became of the message after the first. It is `blocked` where a dialog or a button may want a click first. */
export type NextMessage = "answered" | "unanswered" | "unsent" | "blocked";

function whyUnsent({ site, markers, exceptions }: Visit, { outgoing, typed }: Sending): string {
  const elsewhere = outgoing.find((request) => carries(request, markers.question));
  const where = elsewhere && `${elsewhere.method} ${elsewhere.address.split("?")[0]}`;
  if (!where && exceptions[0]) return `The page's script threw: ${exceptions.at(-1)}. Mend that first.`;
  if (site.port !== undefined) {
    return `${where ? `The page sent it as ${where}. ` : ""}Set the app's backend to http://localhost:${site.port}/agent.`;
  }
  const server =
    "If the app's server, a worker or a WebSocket calls the backend, point that at a port, and give --port N.";
  const box = show(site.learned.composer?.name || site.learned.composer?.tag);
  if (where) {
    return `The page sent it as ${where}, which is not an AG-UI request of the page's own. If ${box} is not the chat's text box, give --input or --open. ${server}`;
  }
  if (!typed.boxes.some(({ value }) => value.includes(markers.question))) {
    if (typed.hasModal) return "A dialog covers the chat. Name the button that closes it with --open SELECTOR.";
    return "The text box did not take the text. Name the composer with --input SELECTOR.";
  }
  const tried = site.selectors.send ? `A click on --send ${show(site.selectors.send)}` : "Enter, or a click beside it,";
  return `It was typed into ${box}. ${tried} sent nothing that the audit knows. Try --input, --send or --open. ${server}`;
}

/** Sends the visit's question, and throws if it does not reach the mock. */
export async function ask(visit: Visit, triggers = ""): Promise<Sending> {
  if (triggers.includes("#tool=")) await visit.guard.hold("all");
  await visit.look();
  const sending = await send(visit, { text: `${triggers} ${questionOf(visit.markers.question)}`.trim() });
  if (!sending.arrived) throw new AuditError(`No message reached the mock. ${whyUnsent(visit, sending)}`);
  return sending;
}

export function isPaused(visit: Visit): boolean {
  return visit.runs().some(({ status }) => status === "paused");
}

/** Whether a dialog is open that is not the chat itself. */
export function isCovered({ view, site }: Visit): boolean {
  return view.hasModal && !site.learned.isInDialog;
}

/** Some UIs lock the composer until their own Retry is pressed. The run that it starts goes well. */
async function pressRetry(visit: Visit, usual: View[]): Promise<void> {
  const button = newButtons(visit.view, usual).find(saysRetry);
  const element = button && (await elementOf(button));
  if (!element) return;
  await visit.guard.hold("all");
  visit.mock.next({ scenario: NEXT_ANSWER });
  await click(element);
  await visit.until(() => visit.isOver && visit.shows(visit.markers.nextAnswer));
}

/** Sends a second message, as a user would who wants to go on. `usual` has the page's looks around a healthy run. */
export async function askAgain(visit: Visit, usual?: View[]): Promise<NextMessage> {
  const { nextQuestion: marker, nextAnswer } = visit.markers;
  if (!(await send(visit, { marker })).arrived) {
    if (isCovered(visit)) await unlessFrozen(visit.page.keyboard.press("Escape"));
    else if (usual && newButtons(visit.view, usual).length > 0) await pressRetry(visit, usual);
    else return "unsent";
    if (!(await send(visit, { marker })).arrived) return "blocked";
  }
  return (await visit.until(() => visit.shows(nextAnswer))) ? "answered" : "unanswered";
}
