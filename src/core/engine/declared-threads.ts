import { PROTOCOL_VERSION } from "@ag-ui/core";
import { parseOrText } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import { PatchedValue } from "../protocol/patches.js";
import { Transcript } from "../protocol/transcript.js";
import type { Responder, RunContext } from "../responders/responder.js";
import { SLOW } from "../responders/responder.js";
import { agentRoute } from "../routes/agent.js";
import type { MockRequest } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import { createScenario } from "../scenarios/scenario.js";
import { ReplyInstead } from "../stream/timing.js";
import { percentDecoded } from "../text/encoding.js";
import { seededIds } from "../text/ids.js";
import type { DeclaredThread } from "../threads/declared.js";
import { incompleteEnding } from "../threads/endings.js";
import { SentEvents } from "../threads/sent-events.js";
import { type Thread, toJson } from "../threads/thread.js";
import type { Threads } from "../threads/threads.js";
import { chooseResponder } from "./choose.js";
import type { EngineSettings } from "./engine.js";

const REQUEST: MockRequest = {
  method: "POST",
  path: agentRoute.paths[0],
  query: new URLSearchParams(),
  headers: {},
  body: "",
  hasNoUi: true,
};

async function eventsOf(responder: Responder, turn: Turn, context: RunContext, started: RunEvent): Promise<RunEvent[]> {
  const sent = new SentEvents();
  try {
    for await (const batch of responder.respond(turn, context))
      sent.add(batch.flatMap(({ event, data }) => (typeof data === "string" ? [] : event)));
  } catch (error) {
    if (!(error instanceof ReplyInstead)) throw error;
  }
  const legal = sent.legal(started);
  return [...legal, ...incompleteEnding(legal)];
}

/** Plays a declared thread's turns at no pace and with no faults. Its ids are the same every time. */
async function played(
  { id, agent, turns }: DeclaredThread,
  thread: Thread,
  settings: EngineSettings,
): Promise<Partial<Thread>> {
  const newId = seededIds(`thread ${id}`);
  const warn = (message: string): void => settings.onWarning(`In the thread "${id}": ${message}`);
  const quiet = { origin: undefined, signal: new AbortController().signal, noteCall() {}, reassign() {} };
  const warnIfSlow = (message: string): (() => void) => settings.clock.after(SLOW, () => warn(message));
  const services = { ...settings.services, ...quiet, warn, warnIfSlow, logError: settings.onError };
  const context = { newId, seed: settings.seed ?? 0, services, hasFaults: false, isInstant: true };
  const transcript = new Transcript();
  const answeredBy = new Map<string, string>();
  const runs: string[] = [];
  let state = new PatchedValue(undefined);
  let isPublic = true;

  for (const [index, { prompt, answer }] of turns.entries()) {
    const question = { id: newId("msg"), role: "user", content: prompt } as const;
    const input = { threadId: id, runId: newId("run"), messages: [question], tools: [], context: [] };
    const read = agentRoute.read({ ...input, protocolVersion: PROTOCOL_VERSION }, { agentId: agent }, newId);
    transcript.addMessage(question);
    const asked = {
      ...read,
      request: REQUEST,
      messages: transcript.finish(),
      number: index + 1,
      answeredBy: () => answeredBy,
    };
    const plan = chooseResponder(settings.scenarios(), { ...asked, state: state.value }, {}, { services, faults: [] });
    const responder =
      answer === undefined ? plan.responder : createScenario("declared", "", { steps: [{ text: answer }] });
    const events = await eventsOf(responder, plan.turn, context, {
      type: "RUN_STARTED",
      threadId: id,
      runId: input.runId,
      input,
    });
    for (const event of events) {
      transcript.add(event);
      if (event.type === "STATE_SNAPSHOT") state = new PatchedValue(event.snapshot);
      if (event.type === "STATE_DELTA") state.apply(event.delta);
    }
    answeredBy.set(question.id, responder.name);
    runs.push(toJson(events));
    // No client has been asked to run a tool, so no result is owed.
    thread.seen.addRun(events, false);
    isPublic &&= !responder.isFromBackend;
  }
  const messages = transcript.finish().map(toJson);
  return { messages, state: state.value === undefined ? undefined : toJson(state.value), answeredBy, runs, isPublic };
}

/** Whatever in a request may be a thread's id: a part of its path, or a field of its query or its body. */
function idsIn({ path, query, body }: MockRequest): unknown[] {
  const fields = Array.from(
    body.matchAll(/"(?:threadId|thread_id|conversationId|path)"\s*:\s*("(?:[^"\\]|\\.){1,2000}")/g),
    ([, json = ""]) => String(parseOrText(json)),
  );
  const parts = [path, ...fields].flatMap((text) => text.split(/[/?]/)).map(percentDecoded);
  return [...parts, ...fields, query.get("threadId")];
}

/** Keeps the declared threads among the others. A thread's turns are played when it is first read. */
export class DeclaredThreads {
  /** The declaration that each thread was made from. */
  readonly #made = new Map<string, DeclaredThread>();
  readonly #threads: Threads;
  readonly #settings: EngineSettings;

  constructor(threads: Threads, settings: EngineSettings) {
    this.#threads = threads;
    this.#settings = settings;
  }

  /** Makes each thread whose declaration is new or has been saved again, and removes those whose declaration has gone. */
  update(): void {
    const wanted = new Map(this.#settings.threads().map((declared) => [declared.id, declared]));
    for (const id of this.#made.keys()) {
      const gone = !wanted.has(id) && this.#made.delete(id) && this.#threads.get(id);
      if (gone) this.#threads.remove(gone);
    }
    const now = this.#settings.clock.date();
    // Of threads with the same age, the first that is declared is listed first.
    for (const declared of [...wanted.values()].reverse())
      if (this.#made.get(declared.id) !== declared) this.#make(declared, now);
  }

  /** Plays the declared threads that a request may read. */
  async playFor(request: MockRequest): Promise<void> {
    this.update();
    if (this.#made.size === 0) return;
    for (const id of idsIn(request)) await this.#threads.get(String(id))?.play?.();
  }

  /** The next update makes every thread again. */
  forget(): void {
    this.#made.clear();
  }

  #make(declared: DeclaredThread, now: number): void {
    const { id, name, agent, age } = declared;
    const thread = this.#threads.add(id);
    let playing: Promise<void> | undefined;
    const play = (): Promise<void> =>
      (playing ??= played(declared, thread, this.#settings).then((contents) => {
        const { updatedAt, order } = thread;
        this.#threads.update(thread, { ...contents, updatedAt, order, play: undefined });
      }));
    this.#threads.update(thread, {
      name,
      agent,
      createdAt: now - age,
      updatedAt: now - age,
      isPublic: true,
      runs: [],
      play,
    });
    this.#made.set(id, declared);
  }
}
