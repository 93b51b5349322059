import type { ScenarioDefinition } from "../../core/scenarios/schema.js";
import type { Markers } from "./driver/answers.js";
import { AuditError, FrozenError, firstLineOf, StartOver } from "./driver/audit-error.js";
import type { Holding } from "./driver/guard.js";
import { openChat } from "./driver/open-chat.js";
import { pictureOf } from "./driver/screenshot.js";
import type { Site } from "./driver/site.js";
import { type Patience, Visit } from "./driver/visit.js";

/** Much of a visit is waiting, so a few keep two cores busy. More would only take memory. */
const MOST_TABS = 4;

/** The page could not be brought as far as its composer. */
export class OpeningError extends AuditError {}

/** What to do in a fresh tab. */
export interface Task<Seen> {
  answer(markers: Markers): ScenarioDefinition;
  patience: Patience;
  /** What is held back once the chat is open. */
  holding: Holding;
  play(visit: Visit): Promise<Seen>;
}

/** Hands out visits, a few at a time, in the order in which they were asked for. */
export class Tabs {
  readonly site: Site;
  readonly #waiting: (() => void)[] = [];
  readonly #going = new Set<Promise<unknown>>();
  #taken = 0;
  #isClosed = false;

  constructor(site: Site) {
    this.site = site;
  }

  get #most(): number {
    if (this.site.port !== undefined) return 1;
    return this.site.learned.loadsSlowly ? MOST_TABS / 2 : MOST_TABS;
  }

  /** Opens the chat in a fresh tab, and plays. Whatever goes wrong there becomes an AuditError with a screenshot. */
  async visit<Seen>(task: Task<Seen>): Promise<Seen> {
    if (this.#taken++ >= this.#most) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const start = (): Promise<Seen> =>
      this.#play(task).catch((error: unknown) => (error instanceof StartOver ? start() : Promise.reject(error)));
    const going = start();
    this.#going.add(going);
    try {
      return await going;
    } finally {
      this.#going.delete(going);
      this.#taken--;
      this.#waiting.shift()?.();
    }
  }

  /** Starts no more visits, and waits for those that are going. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#going);
  }

  async #play<Seen>({ answer, patience, holding, play }: Task<Seen>): Promise<Seen> {
    if (this.#isClosed) throw new OpeningError("The audit has ended.");
    const visit = await Visit.start(this.site, answer, patience).catch((cause: unknown) => {
      throw new OpeningError(`No tab could be opened: ${firstLineOf(cause)}.`, { cause });
    });
    let isOpen = false;
    try {
      await openChat(visit);
      isOpen = true;
      await visit.guard.hold(holding);
      return await play(visit);
    } catch (cause) {
      if (cause instanceof StartOver) throw cause;
      const { dialogError, loggedErrors, mock } = visit;
      const isBlocked = (text: string): boolean => /Content.Security.Policy/.test(text) && text.includes(mock.url);
      if (loggedErrors.some(isBlocked)) this.site.learned.policyBlocksMock = true;
      const known = dialogError ?? (cause instanceof AuditError ? cause : undefined);
      const message = known?.message ?? `The page could not be driven: ${firstLineOf(cause)}.`;
      const frozeOnRun = cause instanceof FrozenError && visit.runs().length > 0;
      const error = new (!isOpen ? OpeningError : frozeOnRun ? FrozenError : AuditError)(message, { cause });
      error.screenshot = await pictureOf(visit.page, cause instanceof FrozenError ? 500 : 3000);
      throw error;
    } finally {
      await visit.close();
    }
  }
}
