import type { ScenarioDefinition } from "../../core/scenarios/schema.js";
import type { Markers } from "./driver/answers.js";
import { AuditError, FrozenError, firstLineOf } from "./driver/audit-error.js";
import { openChat } from "./driver/open-chat.js";
import type { Site } from "./driver/site.js";
import { type Patience, Visit } from "./driver/visit.js";

/** Much of a visit is waiting, so a few keep two cores busy. More would only take memory. */
const MOST_TABS = 4;

/** The page could not be brought as far as its composer. */
export class OpeningError extends AuditError {}

/** Hands out visits, a few at a time, in the order in which they were asked for. */
export class Tabs {
  readonly site: Site;
  readonly #waiting: (() => void)[] = [];
  readonly #going = new Set<Promise<unknown>>();
  #free: number;
  #isClosed = false;

  constructor(site: Site) {
    this.site = site;
    this.#free = site.port === undefined ? MOST_TABS : 1;
  }

  /** Opens the chat in a fresh tab, and plays. Whatever goes wrong there becomes an AuditError with a screenshot. */
  async visit<Seen>(
    answer: (markers: Markers) => ScenarioDefinition,
    patience: Patience,
    play: (visit: Visit) => Promise<Seen>,
  ): Promise<Seen> {
    if (this.#free-- <= 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const going = this.#play(answer, patience, play);
    this.#going.add(going);
    try {
      return await going;
    } finally {
      this.#going.delete(going);
      this.#free++;
      this.#waiting.shift()?.();
    }
  }

  /** Starts no more visits, and waits for those that are going. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#going);
  }

  async #play<Seen>(
    answer: (markers: Markers) => ScenarioDefinition,
    patience: Patience,
    play: (visit: Visit) => Promise<Seen>,
  ): Promise<Seen> {
    if (this.#isClosed) throw new OpeningError("The audit has ended.");
    const visit = await Visit.start(this.site, answer, patience).catch((cause: unknown) => {
      throw new OpeningError(`No tab could be opened: ${firstLineOf(cause)}.`, { cause });
    });
    let isOpen = false;
    try {
      await openChat(visit);
      isOpen = true;
      return await play(visit);
    } catch (cause) {
      const { dialogError, loggedErrors, mock } = visit;
      const isBlocked = (text: string): boolean => /Content.Security.Policy/.test(text) && text.includes(mock.url);
      if (loggedErrors.some(isBlocked)) this.site.learned.policyBlocksMock = true;
      const known = dialogError ?? (cause instanceof AuditError ? cause : undefined);
      const message = known?.message ?? `The page could not be driven: ${firstLineOf(cause)}.`;
      const error = isOpen ? new AuditError(message, { cause }) : new OpeningError(message, { cause });
      error.screenshot = await visit.screenshot(cause instanceof FrozenError ? 500 : 3000);
      throw error;
    } finally {
      await visit.close();
    }
  }
}
