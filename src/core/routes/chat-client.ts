import { type Message, PROTOCOL_VERSION, type ResumeEntry } from "@ag-ui/core";
import { answerNameIn } from "../conversation/resume-ids.js";
import { isRecord } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";
import { PatchedValue } from "../protocol/patches.js";
import { Transcript } from "../protocol/transcript.js";
import type { NewId } from "../text/ids.js";
import { routeNamed } from "./index.js";
import { type RouteName, SURFACE_ACTIVITY } from "./turn.js";

export interface Question {
  path: string;
  body: Record<string, unknown>;
}

/** A surface that a scenario waits on has a resume id after its own. Bound values are left out of the context. */
function firstAction({ a2ui_operations: operations }: Record<string, unknown>): Record<string, unknown> | undefined {
  const update = [operations]
    .flat()
    .map((one) => isRecord(one) && one.updateComponents)
    .find(isRecord);
  if (!update || !/^surface_\w+_/.test(String(update.surfaceId))) return undefined;
  const source = [update.components]
    .flat()
    .filter(isRecord)
    .find(({ action }) => isRecord(action) && action.event);
  const event = isRecord(source?.action) ? source.action.event : undefined;
  if (!isRecord(event)) return undefined;
  const given = Object.entries(event.context ?? {}).filter(([, value]) => !isRecord(value));
  return {
    name: event.name,
    surfaceId: update.surfaceId,
    sourceComponentId: source?.id,
    context: Object.fromEntries(given),
  };
}

/** A client's side of a thread: it makes each request, and follows the events that answer it. */
export class ChatClient {
  readonly route: RouteName;
  readonly #newId: NewId;
  #threadId: string;
  #token: unknown;
  #transcript = new Transcript();
  #state = new PatchedValue({});
  readonly #calls = new Map<string, string>();
  #interrupts: { id: string; message?: string; reason: string }[] = [];
  #isAsked = false;
  #action: Record<string, unknown> | undefined;

  constructor(route: RouteName, newId: NewId) {
    this.route = route;
    this.#newId = newId;
    this.#threadId = newId("thread");
  }

  get messages(): Message[] {
    return this.#transcript.messages;
  }

  get state(): unknown {
    return structuredClone(this.#state.value);
  }

  /** What the last run is waiting for, in words. */
  get waitsFor(): string | undefined {
    const [interrupt] = this.#interrupts;
    if (interrupt) return interrupt.message ?? interrupt.reason;
    return this.#calls.size > 0 ? `the result of ${[...this.#calls.values()].join(", ")}` : undefined;
  }

  /** Whether the last run ended with one of the mock's `ask` steps. */
  get isAsked(): boolean {
    return this.#isAsked;
  }

  /** The request for the first action on the A2UI surface that the last run left waiting, if it did. */
  click(): Question | undefined {
    const userAction = this.#action;
    if (!userAction) return undefined;
    const { path, body } = this.#request([]);
    return { path, body: { ...body, forwardedProps: { a2uiAction: { userAction } } } };
  }

  ask(prompt: string): Question {
    const { paths, promptField, history } = routeNamed(this.route);
    this.#isAsked = false;
    if (!promptField) return this.#request([{ id: this.#newId("msg"), role: "user", content: prompt }]);
    const thread = history === "thread" ? { conversationId: this.#threadId, conversationToken: this.#token } : {};
    return { path: paths[0].replace(/:\w+/g, "demo"), body: { [promptField]: prompt, ...thread } };
  }

  /** The client for the thread's next prompt. After an answer, that goes to the follow-up route. */
  next(): ChatClient {
    if (this.route === "agent") return this;
    const next = new ChatClient("follow-up", this.#newId);
    next.#threadId = this.#threadId;
    next.#token = this.#token;
    next.#isAsked = this.#isAsked;
    return next;
  }

  /** Gives one payload to every interrupt, or else to every open tool call. */
  reply(payload: unknown): Question {
    const resume = this.#interrupts.map(({ id }): ResumeEntry => ({ interruptId: id, status: "resolved", payload }));
    if (resume.length > 0) return this.#request([], resume);
    const content = typeof payload === "string" ? payload : JSON.stringify(payload);
    return this.#request(
      [...this.#calls.keys()].map((toolCallId) => ({ id: this.#newId("msg"), role: "tool", toolCallId, content })),
    );
  }

  see(event: RunEvent): void {
    this.#transcript.add(event);
    if (event.type === "RUN_STARTED") this.#threadId = event.threadId;
    if (event.type === "CUSTOM" && event.name === "header") this.#token ??= event.value?.conversationToken;
    if (event.type.startsWith("TEXT_") && "messageId" in event)
      this.#isAsked = answerNameIn(String(event.messageId)) !== undefined;
    if (event.type === "ACTIVITY_SNAPSHOT" && event.activityType === SURFACE_ACTIVITY)
      this.#action = firstAction(event.content);
    if (event.type === "STATE_SNAPSHOT") this.#state = new PatchedValue(event.snapshot);
    if (event.type === "STATE_DELTA") this.#state.apply(event.delta);
    if ("toolCallName" in event && event.toolCallId && event.toolCallName)
      this.#calls.set(event.toolCallId, event.toolCallName);
    if (event.type === "TOOL_CALL_RESULT") this.#calls.delete(event.toolCallId);
    const outcome = event.type === "RUN_FINISHED" ? event.outcome : undefined;
    if (outcome?.type === "interrupt") this.#interrupts = outcome.interrupts;
    if (event.type === "RUN_ERROR" || outcome?.type === "cancelled") this.#calls.clear();
  }

  #request(added: Message[], resume?: ResumeEntry[]): Question {
    const all = [...this.messages, ...added];
    this.#transcript = new Transcript(all);
    this.#calls.clear();
    this.#interrupts = [];
    this.#isAsked = false;
    this.#action = undefined;
    const messages = all.filter(({ role }) => role !== "activity");
    const ids = { threadId: this.#threadId, runId: this.#newId("run"), protocolVersion: PROTOCOL_VERSION };
    return {
      path: "/agent",
      body: { ...ids, messages, state: this.state, tools: [], context: [], forwardedProps: {}, resume },
    };
  }
}

export interface TurnPlayer {
  /** Sends one request, and resolves to whether the turn may go on. */
  send(question: Question): Promise<boolean>;
  /** What to answer the waiting tool calls or interrupts with. Undefined ends the turn. */
  reply(): unknown;
  /** The next request after an `ask` or an A2UI surface. Without it, or when it gives none, the turn ends there. */
  goOn?(): Promise<Question | undefined> | Question | undefined;
  /** Stops a turn that would never end. */
  mostRuns?: number;
}

/** Asks a question, and answers what each run waits for, as a frontend would. */
export async function playTurn(
  conversation: ChatClient,
  prompt: string,
  { send, reply, goOn, mostRuns = 100 }: TurnPlayer,
): Promise<void> {
  let question = conversation.ask(prompt);
  for (let runs = 1; (await send(question)) && runs < mostRuns; runs++) {
    if (conversation.route !== "agent") return;
    const payload = conversation.waitsFor ? await reply() : undefined;
    const next = conversation.waitsFor ? payload !== undefined && conversation.reply(payload) : await goOn?.();
    if (!next) return;
    question = next;
  }
}
