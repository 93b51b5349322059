import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Request } from "@playwright/test";
import type { Run } from "../../../core/engine/run.js";
import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import type { PageRouter } from "../../../node/redirect.js";
import { redirectToMock } from "../../../node/redirect.js";
import type { Item } from "../page/reading.js";
import type { Shot } from "../report/report.js";
import { type Markers, newMarkers, opening } from "./answers.js";
import { AuditError } from "./audit-error.js";
import { Guard, type Outgoing, outgoingOf, SOCKET } from "./guard.js";
import { isInView, shotOf } from "./screenshot.js";
import type { AuditMock, Site } from "./site.js";
import { type View, viewOf } from "./view.js";

/** In milliseconds: how long to watch a page that is at rest, and how long to wait for one that is at work. */
export interface Patience {
  short: number;
  long: number;
  /** Faults that slow every answer down. */
  pace: string[];
}

export const USUAL: Patience = { short: 1000, long: 4000, pace: [] };
/**
 * No check fails before the page has had this much time. The stall is there because a busy browser reads a quick answer
 * in one piece, and some UIs lose such an answer, whatever is in it.
 */
export const PATIENT: Patience = { short: 3000, long: 8000, pace: ["stall=1s"] };

const LOOK_EVERY = 80;
/** A look that took longer counts as only this much, so that a busy machine gets more time. */
const LONGEST_STEP = 160;
/** No wait is longer than this many times its patience, however much the page goes on changing. */
const MOST_EXTENSIONS = 4;
const MOST_DIALOGS = 20;
/** The bundled answers, such as a greeting that a UI asks for by itself, take seconds at their own pace. */
const SPEED = 10;
/** Above every scenario of a user's. */
const PRIORITY = 1_000_000;

const LONGEST_EXCEPTION = 2000;

export const ANSWER = "audit-answer";
export const NEXT_ANSWER = "audit-next-answer";

function scenariosFor(
  markers: Markers,
  answer: ScenarioDefinition,
  { pace }: Patience,
): Record<string, ScenarioDefinition> {
  const faults = [answer.faults ?? [], pace].flat();
  return {
    [ANSWER]: { delay: "100ms", ...answer, faults, when: { keywords: [markers.question], priority: PRIORITY } },
    [NEXT_ANSWER]: {
      delay: "0ms",
      faults: pace,
      when: { keywords: [markers.nextQuestion], priority: PRIORITY + 1 },
      steps: [{ text: opening(markers.nextAnswer) }],
    },
    // Suggestions come from a run of their own, so they say nothing about how the audit's run ended.
    copilotkitSuggest: { when: { keywords: [] }, steps: [{ tool: "copilotkitSuggest", args: { suggestions: [] } }] },
  };
}

/** One fresh tab with a mock of its own. It keeps what the page has shown and done. */
export class Visit {
  /** The latest. */
  view: View = { text: "", items: [], boxes: [], buttons: [], missed: [], hasPassword: false, hasModal: false };
  /** The page before any question. */
  opened = this.view;
  /** What was on show at each look. */
  readonly history: Item[][] = [];
  readonly requests: Request[] = [];
  readonly outgoing: Outgoing[] = [];
  readonly exceptions: string[] = [];
  readonly loggedErrors: string[] = [];
  /** Whether paused runs are let go, as those of a UI that retries must be. */
  resumes = false;
  /** The moment that the report shows, where that is not the visit's end. */
  keptScreenshot: Shot | undefined;
  dialogs = 0;
  /** The requests that have no reply yet, and how many have had one. */
  readonly loading = { waiting: new Set<Request>(), done: 0 };

  private constructor(
    readonly site: Site,
    readonly markers: Markers,
    readonly patience: Patience,
    readonly mock: AuditMock,
    readonly page: Page,
    readonly guard: Guard,
    private readonly scenarios: Record<string, ScenarioDefinition>,
  ) {
    page.on("request", (request) => {
      this.requests.push(request);
      this.outgoing.push(outgoingOf(request));
      this.loading.waiting.add(request);
    });
    const settle = (request: Request): number => (this.loading.done += Number(this.loading.waiting.delete(request)));
    page.on("response", (response) => settle(response.request()));
    page.on("requestfailed", settle);
    page.on("websocket", (socket) => {
      socket.on("framesent", ({ payload }) =>
        this.outgoing.push({ method: SOCKET, address: socket.url(), body: `${payload}` }),
      );
    });
    page.on("pageerror", ({ message }) => this.exceptions.push(message.slice(0, LONGEST_EXCEPTION).replace(/\.$/, "")));
    page.on("console", (message) => message.type() === "error" && this.loggedErrors.push(message.text()));
    page.on("popup", (popup) => popup.close().catch(() => {}));
    page.on("dialog", (dialog) => {
      if (dialog.type() === "beforeunload") return void dialog.accept().catch(() => {});
      const item: Item = { kind: "text", value: dialog.message(), slot: "", style: "", live: true, heading: false };
      this.history.push([item]);
      (++this.dialogs <= MOST_DIALOGS ? dialog.dismiss() : page.close()).catch(() => {});
    });
  }

  /** Makes a blank tab, whose mock gives this answer to the question. */
  static async start(site: Site, answer: (markers: Markers) => ScenarioDefinition, patience: Patience): Promise<Visit> {
    const { browser, port, responses, contextOptions, learned } = site;
    const markers = newMarkers();
    const scenarios = scenariosFor(markers, answer(markers), patience);
    const { mock, router } = await site.startServer({ scenarios, port, responses, speed: SPEED, logLevel: "silent" });
    const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(site.url).hostname);
    let context: BrowserContext | undefined;
    try {
      context = await browser.newContext({
        ...contextOptions,
        ...(learned.policyBlocksMock && { bypassCSP: true }),
        // A dev server's certificate is usually its own.
        ...(isLocal && { ignoreHTTPSErrors: true }),
      });
      // Chromium asks before a public page may call localhost. Other browsers do not know the permission.
      if (!isLocal) await context.grantPermissions(["local-network-access"]).catch(() => {});
      const guard = await Guard.start(context, site, mock.url, router);
      const visit = new Visit(site, markers, patience, mock, await context.newPage(), guard, scenarios);
      // Playwright cannot read the body of a request that has been through the redirect, so it is noted here.
      const claims: PageRouter["claims"] = (request) => {
        visit.outgoing.push({ method: request.method, address: request.path, body: request.body ?? "" });
        return router.claims(request);
      };
      if (port === undefined) await redirectToMock(context, mock.url, { ...router, claims });
      return visit;
    } catch (error) {
      await Promise.all([context?.close(), mock.close()]);
      throw error;
    }
  }

  #scenarioFor(marker: string): string {
    return marker === this.markers.question ? ANSWER : NEXT_ANSWER;
  }

  /** Where no keyword can pick the answer to a question, that answer is given to any request. */
  expect(marker: string): void {
    this.guard.sending = marker;
    const name = this.#scenarioFor(marker);
    const scenario = this.scenarios[name];
    if (!this.site.learned.asksElsewhere || !scenario) return;
    const when = { if: { threadId: { $exists: true } }, priority: scenario.when?.priority };
    this.mock.use({ scenarios: { [name]: { ...scenario, when } } });
  }

  /** The runs that this question has started, oldest first. */
  runs(marker = this.markers.question): Run[] {
    const isElsewhere = ({ request, scenario }: Run): boolean =>
      this.site.learned.asksElsewhere === true &&
      (scenario === this.#scenarioFor(marker) || !(scenario in this.scenarios)) &&
      JSON.stringify(request).includes(marker);
    return this.mock.runs().filter((run) => run.prompt.includes(marker) || isElsewhere(run));
  }

  get isOver(): boolean {
    return this.runs().every(({ status }) => status !== "streaming" && status !== "paused");
  }

  shows(text: string): boolean {
    return this.view.text.includes(text);
  }

  /** Lets each paused run go on, or send one more event. */
  async release(action: "resume" | "step"): Promise<void> {
    for (const { id } of this.mock.runs().filter(({ status }) => status === "paused")) {
      await (await fetch(`${this.mock.url}/__mock/runs/${id}/${action}`, { method: "POST" })).arrayBuffer();
    }
  }

  /** Why the page cannot be driven, if dialogs are the cause. */
  get dialogError(): AuditError | undefined {
    if (this.dialogs <= MOST_DIALOGS) return undefined;
    return new AuditError(
      `The page opened more than ${MOST_DIALOGS} dialogs. Give it what it asks for in --setup FILE.`,
    );
  }

  async look(): Promise<View> {
    if (this.dialogError) throw this.dialogError;
    if (this.resumes) await this.release("resume");
    this.view = await viewOf(this.page);
    this.history.push(...this.view.missed, this.view.items);
    return this.view;
  }

  /** Looks until the condition holds. The patience starts again whenever a run begins or the page's text grows. */
  async until(holds: (view: View) => unknown, patience = this.patience.long): Promise<boolean> {
    let [idle, total, most] = [0, 0, 0];
    for (;;) {
      const began = performance.now();
      if (await holds(await this.look())) return true;
      if (idle >= patience || total >= patience * MOST_EXTENSIONS) return false;
      await sleep(LOOK_EVERY);
      const step = Math.min(performance.now() - began, LONGEST_STEP);
      const progress = this.view.text.replace(/\d/g, "").length + this.mock.runs().length * 1000;
      idle = progress > most ? step : idle + step;
      most = Math.max(most, progress);
      total += step;
    }
  }

  /** Looks until the page has stopped growing for this long. */
  async watch(patience: number): Promise<View> {
    await this.until(() => false, patience);
    return this.view;
  }

  /** It outlines the newest of the audit's own texts, which is where a sign would be looked for. */
  screenshot(): Promise<Shot | undefined> {
    const { nextAnswer, nextQuestion, last, middle, first, question } = this.markers;
    const items = this.view.items.filter(({ spot, aside }) => spot && isInView(spot) && !aside);
    const [newest] = [nextAnswer, nextQuestion, last, middle, first, question].flatMap(
      (marker) => items.findLast(({ value }) => value.includes(marker))?.spot ?? [],
    );
    return shotOf(this.page, this.view, this.opened, newest);
  }

  async keepScreenshot(): Promise<void> {
    this.keptScreenshot = await this.screenshot();
  }

  async close(): Promise<void> {
    await this.guard.beforeClosing().catch(() => {});
    await this.page
      .context()
      .close()
      .catch(() => {});
    await this.mock.close();
  }
}
