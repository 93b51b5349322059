import { createParser } from "eventsource-parser";
import { parseOrText } from "../../core/data/json.js";
import { Conversation, type Question } from "../../core/routes/conversation.js";
import { freshIds } from "../../core/text/ids.js";
import { failureOf, lookAgain } from "../client/api.js";
import { Reading } from "../reading/reading.js";
import { type Setup, withFaults } from "./setup.js";

/** One request and its reply. */
export interface Exchange {
  id: string;
  said: string;
  question: Question;
  reading: Reading;
  /** The reply's text, in blocks of whole lines, so that a browser lays out only those in view. */
  raw: string[];
  open: boolean;
  /** Why it did not end as a run should. */
  trouble?: string;
}

const BLOCK = 8000;
/** Milliseconds between two drawings of a stream, however fast it is. */
const DRAW_EVERY = 50;

function keep(raw: string[], text: string): void {
  for (const line of text.split(/(?<=\n)/)) {
    const last = raw.at(-1);
    if (last === undefined || (last.length > BLOCK && last.endsWith("\n"))) raw.push(line);
    else raw[raw.length - 1] += line;
  }
}

/** The conversation that Try it holds with the mock, over the same routes as any UI. */
export class Thread {
  setup: Setup = { route: "agent", prompt: "", faults: "" };
  exchanges: Exchange[] = [];
  onChange: () => void = () => {};
  #conversation = new Conversation("agent", freshIds);
  #aborter = new AbortController();
  #timer: number | undefined;

  get waitsFor(): string | undefined {
    const last = this.exchanges.at(-1);
    return last?.open || last?.reading.terminal?.type !== "RUN_FINISHED" ? undefined : this.#conversation.waitsFor;
  }

  change(setup: Partial<Setup>): void {
    this.setup = { ...this.setup, ...setup };
    this.onChange();
  }

  /** The request that the form would send as the first of a thread. */
  opening(): Question {
    const { route, prompt, faults } = this.setup;
    return withFaults(new Conversation(route, freshIds).ask(prompt), faults);
  }

  ask(): void {
    const { route, prompt } = this.setup;
    const wasAgent = this.#conversation.route === "agent";
    // An answer always begins a thread, and a follow-up goes on with it.
    if (route === "answer" || wasAgent !== (route === "agent")) this.clear();
    if (route !== this.#conversation.route) this.#conversation = this.#conversation.followUp();
    void this.#send(prompt, this.#conversation.ask(prompt));
  }

  reply(said: string, payload: unknown): void {
    void this.#send(said, this.#conversation.reply(payload));
  }

  stop(): void {
    this.#aborter.abort();
  }

  clear(): void {
    this.stop();
    this.exchanges = [];
    this.#conversation = new Conversation(this.setup.route, freshIds);
    this.onChange();
  }

  async #send(said: string, plain: Question): Promise<void> {
    this.stop();
    this.#aborter = new AbortController();
    const { signal } = this.#aborter;
    const question = withFaults(plain, this.setup.faults);
    const exchange: Exchange = {
      id: freshIds("exchange"),
      said,
      question,
      reading: new Reading(question.body),
      raw: [],
      open: true,
    };
    this.exchanges.push(exchange);
    this.onChange();
    let answered = false;
    try {
      const headers = { "Content-Type": "application/json", Accept: "text/event-stream" };
      const response = await fetch(question.path, {
        method: "POST",
        headers,
        body: JSON.stringify(question.body),
        signal,
      });
      answered = true;
      lookAgain();
      await this.#read(response, exchange);
      if (!response.ok) exchange.trouble = failureOf(response.status, exchange.raw.join("")).message;
      else if (!exchange.reading.terminal) exchange.trouble = "The stream closed with no terminal event.";
    } catch {
      const broken = answered ? "The connection broke." : "The mock is not answering.";
      exchange.trouble = signal.aborted ? "Stopped." : broken;
    }
    exchange.open = false;
    this.onChange();
  }

  async #read({ ok, body }: Response, { reading, raw }: Exchange): Promise<void> {
    const conversation = this.#conversation;
    const parser = createParser({
      onEvent({ data }) {
        const event = reading.add(parseOrText(data));
        if (event) conversation.see(event);
      },
    });
    const reader = body?.getReader();
    const decoder = new TextDecoder();
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      const text = decoder.decode(read.value, { stream: true });
      keep(raw, text);
      if (ok) parser.feed(text);
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.onChange();
      }, DRAW_EVERY);
    }
  }
}
