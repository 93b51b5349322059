import { show } from "../../../core/text/messages.js";
import { AuditError } from "./audit-error.js";
import { carries, type Sending, send } from "./composer.js";
import { unlessFrozen } from "./view.js";
import type { Visit } from "./visit.js";

/** What became of the message after the first. A dialog that stays open may be why it was `blocked`. */
export type NextMessage = "answered" | "unanswered" | "unsent" | "blocked";

function whyUnsent({ site, markers }: Visit, { outgoing, typed }: Sending): string {
  const elsewhere = outgoing.find((request) => carries(request, markers.question));
  const where = elsewhere && `${elsewhere.method} ${elsewhere.address.split("?")[0]}`;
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
export async function ask(visit: Visit, triggers?: string): Promise<Sending> {
  await visit.look();
  const sending = await send(visit, visit.markers.question, triggers);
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

/** Sends a second message, as a user would who wants to go on. */
export async function askAgain(visit: Visit): Promise<NextMessage> {
  const { nextQuestion, nextAnswer } = visit.markers;
  if (!(await send(visit, nextQuestion)).arrived) {
    if (!isCovered(visit)) return "unsent";
    await unlessFrozen(visit.page.keyboard.press("Escape"));
    if (!(await send(visit, nextQuestion)).arrived) return "blocked";
  }
  return (await visit.until(() => visit.shows(nextAnswer))) ? "answered" : "unanswered";
}
