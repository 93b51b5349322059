import type { ElementHandle, Locator } from "@playwright/test";
import { elementAt, unlessFrozen } from "./view.js";
import type { Visit } from "./visit.js";

/** Only a whole name counts, because a wrong guess might delete something. */
const NAME =
  /^[+＋\s]*(start (a )?)?(new (chat|conversation|thread)|neuer chat|nouvelle (conversation|discussion)|nuevo chat|新しいチャット|新对话)\s*$/i;

export async function findNewChat({ page, site }: Visit): Promise<ElementHandle | undefined> {
  if (site.selectors.newChat) return elementAt(page, site.selectors.newChat);
  for (const frame of page.frames().filter((frame) => frame.url())) {
    // An icon's own label, such as "plus", is part of a control's name but not of its text.
    const named = (role: "button" | "link"): Locator =>
      frame.getByRole(role, { name: NAME }).or(frame.getByRole(role).filter({ hasText: NAME }));
    const controls = named("button").or(named("link"));
    // A list of conversations may have one of that name too, further down.
    const [first] = await unlessFrozen(controls.locator("visible=true").elementHandles());
    if (first) return first;
  }
  return undefined;
}
