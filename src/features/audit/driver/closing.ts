// A page that closes may send what it has put off, when nothing intercepts it any more. This keeps it from hearing so.
import type { BrowserContext } from "@playwright/test";
import { within } from "./audit-error.js";

const NAME = "aguiMockClosing";

/** Runs in the page before its own scripts, so that these listeners come before theirs. */
function listenFirst(name: string): void {
  const listeners = new AbortController();
  let isHidden = false;
  for (const type of ["pagehide", "visibilitychange"]) {
    addEventListener(type, (event) => isHidden && event.stopImmediatePropagation(), {
      capture: true,
      signal: listeners.signal,
    });
  }
  Reflect.set(window, name, { hide: () => (isHidden = true), stopListening: () => listeners.abort() });
}

async function inEveryFrame(context: BrowserContext, action: "hide" | "stopListening"): Promise<void> {
  const frames = context.pages().flatMap((page) => page.frames().filter((frame) => frame.url()));
  const act = ([name, key]: readonly [string, string]): void => Reflect.get(window, name)?.[key]();
  await Promise.allSettled(frames.map((frame) => frame.evaluate(act, [NAME, action] as const)));
}

/** A page that has frozen never answers, and sends nothing more. */
const orGiveUp = (work: Promise<void>): Promise<void> => within(5000, work, Error).catch(() => {});

export async function listenForClosing(context: BrowserContext): Promise<void> {
  await context.addInitScript(listenFirst, NAME);
}

export function hideClosing(context: BrowserContext): Promise<void> {
  return orGiveUp(inEveryFrame(context, "hide").then(() => context.setOffline(true)));
}

/**
 * For before a reload. With any `pagehide` listener, Chromium lets a page that is leaving handle its broken requests,
 * so the page would tidy up as it never does for a user.
 */
export function stopListeningForClosing(context: BrowserContext): Promise<void> {
  return orGiveUp(inEveryFrame(context, "stopListening"));
}
