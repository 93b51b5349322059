import type { Tool } from "@ag-ui/core";
import type { Pending } from "../stream/parsed-run.js";
import type { UserAction } from "../stream/surface.js";
import { Exchange, type Outgoing, type SavedExchange } from "./exchange.js";
import {
  type Answer,
  actionRequest,
  lastAgentExchange,
  lastAnswer,
  promptRequest,
  replyRequest,
  retryRequest,
  withFaults,
} from "./requests.js";
import type { Setup } from "./setup.js";

/** Milliseconds between two drawings of a stream, however fast it is. */
const DRAW_EVERY = 50;
const STORAGE_KEY = "agui-mock try it";

/** The form and the conversation of Try it, which talks to the mock over the same routes as any UI. */
export class Thread {
  setup: Setup = { route: "agent", prompt: "", faults: "" };
  exchanges: Exchange[] = [];
  /** The conversation that New conversation has put away. */
  cleared: Exchange[] = [];
  /** The tools that the tester's UI has declared. */
  tools: Tool[] = [];
  /** The exchange that the inspector shows, if the tester has chosen an earlier one. */
  inspected: Exchange | undefined;
  /** Set while the form holds a card's or a link's prompt, which is no answer to a question that waits. */
  isFromLink = false;
  onChange: () => void = () => {};
  #timer: number | undefined;

  /** What the conversation waits for the tester to answer. */
  get pending(): Pending[] {
    return this.exchanges.at(-1)?.isOpen ? [] : (lastAgentExchange(this.exchanges)?.parsed.pending ?? []);
  }

  /** Whether the form is on the follow-up route after an answer that has switched follow-ups off. */
  get isFollowUpRefused(): boolean {
    return this.setup.route === "follow-up" && lastAnswer(this.exchanges)?.parsed.header.followUpEnabled === false;
  }

  get lastPrompt(): Outgoing | undefined {
    return this.exchanges.findLast(({ sent }) => sent.kind === "prompt")?.sent;
  }

  get leavesQuestion(): boolean {
    return this.isFromLink && this.setup.route === "agent" && !!lastAgentExchange(this.exchanges)?.parsed.asksQuestion;
  }

  /** The request that Send would make now. */
  get draft(): Outgoing {
    return withFaults(
      promptRequest(this.leavesQuestion ? [] : this.exchanges, this.setup, this.tools),
      this.setup.faults,
    );
  }

  change(setup: Partial<Setup>, isFromLink = this.isFromLink && setup.prompt === undefined): void {
    this.isFromLink = isFromLink;
    this.setup = { ...this.setup, ...setup };
    this.onChange();
  }

  ask(): void {
    if (this.isFollowUpRefused) return;
    const { draft } = this;
    this.change({ prompt: "" });
    this.#send(draft);
  }

  reply(answers: Answer[]): void {
    this.#send(replyRequest(lastAgentExchange(this.exchanges), answers));
  }

  act(action: UserAction): void {
    this.#send(actionRequest(lastAgentExchange(this.exchanges), action));
  }

  retry(exchange: Exchange): void {
    this.#send(retryRequest(exchange));
  }

  stop(): void {
    this.exchanges.at(-1)?.stop();
  }

  clear(): void {
    this.stop();
    [this.cleared, this.exchanges] = [this.exchanges, []];
    this.onChange();
  }

  undoClear(): void {
    [this.cleared, this.exchanges] = [[], this.cleared];
    this.onChange();
  }

  /** Keeps the form and the conversation for this tab, through a reload or a visit to another site. */
  save(): void {
    try {
      sessionStorage.removeItem(STORAGE_KEY);
      const exchanges = this.exchanges.map(({ saved }) => saved);
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ setup: this.setup, exchanges }));
    } catch {
      // Storage may be full or switched off, and the page that could say so is closing.
    }
  }

  restore(): void {
    try {
      const saved: { setup: Setup; exchanges: SavedExchange[] } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "");
      this.exchanges = saved.exchanges.map(Exchange.restore);
      this.setup = saved.setup;
    } catch {
      // Nothing was saved, or storage is switched off.
    }
  }

  #send(request: Outgoing): void {
    this.stop();
    const exchange = new Exchange(withFaults(request, this.setup.faults));
    this.exchanges.push(exchange);
    this.inspected = undefined;
    this.onChange();
    const drawSoon = (): void => {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.onChange();
      }, DRAW_EVERY);
    };
    // The request waits for the page to be drawn. A browser discards what it has not read when a connection breaks.
    queueMicrotask(() => exchange.send(drawSoon).then(() => this.onChange()));
  }
}
