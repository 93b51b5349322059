import { createParser, type EventSourceParser } from "eventsource-parser";
import { parseOrText } from "../../core/data/json.js";
import type { Question } from "../../core/routes/chat-client.js";
import type { RouteName } from "../../core/routes/turn.js";
import { freshIds } from "../../core/text/ids.js";
import { failureOf, pollNow } from "../client/api.js";
import { ParsedRun } from "../stream/parsed-run.js";
import { type Remark, remarksOn } from "../stream/remarks.js";

/** A request that Try it sends, with what the conversation shows of it. */
export interface Outgoing extends Question {
  route: RouteName;
  /** A `reply` answers interrupts or tool calls, and an `action` is a press on an A2UI surface. */
  kind: "prompt" | "reply" | "action";
  /** The text of the user's bubble. */
  said: string;
  isRetry?: boolean;
  startsThread?: boolean;
}

/** As much of an exchange as is needed to show it again. */
export interface SavedExchange {
  sent: Outgoing;
  text: string;
  isStream: boolean;
  failure?: Remark;
}

const BLOCK_SIZE = 8000;

const failed = (title: string, detail?: string): Remark => ({ tone: "failed", label: "Failed", title, detail });
const STOPPED: Remark = { tone: "aborted", label: "Stopped", title: "Stopped.", detail: "The answer is incomplete." };
const LEFT: Remark = { ...STOPPED, detail: "Leaving the page ended this run." };

/** One request and its reply. */
export class Exchange {
  readonly id = freshIds("exchange");
  readonly sent: Outgoing;
  readonly parsed: ParsedRun;
  /** The reply's text, in blocks of whole lines, so that a browser lays out only those in view. */
  readonly raw: string[] = [];
  isOpen = true;
  /** Why the reply was not a stream that reached its last event. */
  failure: Remark | undefined;
  #isStream = true;
  /** Unset for an exchange that is restored, whose times are gone. */
  #began: number | undefined;
  readonly #aborter = new AbortController();
  readonly #parser: EventSourceParser = createParser({
    onEvent: ({ data }) => this.parsed.add(parseOrText(data), this.#began && performance.now() - this.#began),
  });

  constructor(sent: Outgoing) {
    this.sent = sent;
    this.parsed = new ParsedRun(sent.body);
  }

  static restore({ sent, text, isStream, failure }: SavedExchange): Exchange {
    const exchange = Object.assign(new Exchange(sent), { isOpen: false, failure });
    exchange.#isStream = isStream;
    exchange.#receive(text);
    return exchange;
  }

  get saved(): SavedExchange {
    const failure = this.isOpen ? LEFT : this.failure;
    return { sent: this.sent, text: this.raw.join(""), isStream: this.#isStream, failure };
  }

  /** Whether it ended in a way that trying again might mend. */
  get hasFailed(): boolean {
    return !this.isOpen && this.parsed.terminal?.type !== "RUN_FINISHED";
  }

  get remarks(): Remark[] {
    return [...(this.failure ? [this.failure] : []), ...remarksOn(this.parsed)];
  }

  /** The answer routes give a run's id only in its first event, so the query tells which run in the journal this is. */
  get #address(): string {
    const { route, path } = this.sent;
    return route === "agent" ? path : `${path}${path.includes("?") ? "&" : "?"}tryId=${this.id}`;
  }

  stop(): void {
    this.#aborter.abort();
  }

  /** Sends the request, and resolves when the reply has ended in any way. */
  async send(onProgress: () => void): Promise<void> {
    const { signal } = this.#aborter;
    const headers = { "Content-Type": "application/json", Accept: "text/event-stream" };
    let response: Response | undefined;
    try {
      this.#began = performance.now();
      response = await fetch(this.#address, { method: "POST", headers, body: JSON.stringify(this.sent.body), signal });
      this.#isStream = response.ok;
      pollNow();
      const reader = response.body?.getReader();
      const decoder = new TextDecoder();
      for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
        this.#receive(decoder.decode(read.value, { stream: true }));
        onProgress();
      }
      this.failure = this.#failureOf(response);
    } catch {
      if (signal.aborted) this.failure = STOPPED;
      else if (response) this.failure = failed("The connection broke.", "The answer is incomplete.");
      else this.failure = failed("The mock is not answering.");
    }
    this.isOpen = false;
  }

  #failureOf({ ok, status, headers }: Response): Remark | undefined {
    if (!ok) {
      const retryAfter = headers.has("Retry-After") ? ` Retry-After: ${headers.get("Retry-After")}` : "";
      return failed("The request failed.", failureOf(status, this.raw.join("")).message + retryAfter);
    }
    if (this.parsed.terminal) return undefined;
    if (headers.get("Content-Type")?.includes("event-stream")) {
      return failed("The stream closed with no terminal event.", "The answer may be incomplete.");
    }
    return failed("The reply is not a stream.", `HTTP ${status}. Raw frames shows its body.`);
  }

  #receive(text: string): void {
    const { raw } = this;
    for (const line of text.split(/(?<=\n)/)) {
      const last = raw.at(-1);
      if (last === undefined || (last.length > BLOCK_SIZE && last.endsWith("\n"))) raw.push(line);
      else raw[raw.length - 1] += line;
    }
    if (!this.#isStream) return;
    if (text.includes("\r")) this.parsed.hasCrlf = true;
    this.#parser.feed(text);
  }
}
