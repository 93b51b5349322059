import { answerNameIn } from "../conversation/resume-ids.js";
import { isRecord } from "../data/json.js";
import type { RunEvent } from "../protocol/events.js";

const MOST_IDS = 1000;

/** How a tool call's run came out, as far as the client must have seen. */
type CallState = "answered" | "awaited" | "interrupted" | "unsure";

/** What a thread's runs have told its client. A request is judged against this. */
export class Seen {
  /** The latest calls, by their ids. Only an `awaited` one is certainly owed a result. */
  readonly calls = new Map<string, CallState>();
  /** The message ids that a snapshot had twice. */
  readonly repeatedIds = new Set<string>();
  /** Those that the last finished run ended with. */
  interrupts: { id: string; toolCallId?: string }[] = [];
  /** Whether the last run ended with an `ask` step. */
  isAsking = false;
  /** The `header` of the answer that began the thread. */
  header: Record<string, unknown> | undefined;

  addHeader(event: RunEvent): void {
    if (event.type === "CUSTOM" && event.name === "header" && isRecord(event.value)) this.header ??= event.value;
  }

  /** `isSound` is false if the client may have given up on the run before its end. */
  addRun(events: RunEvent[], isSound: boolean): void {
    const last = events.at(-1);
    const outcome = last?.type === "RUN_FINISHED" ? (last.outcome ?? { type: "success" as const }) : undefined;
    const isAwaited = isSound && outcome?.type === "success";
    for (const event of events) {
      if ("toolCallName" in event && event.toolCallId) this.#set(event.toolCallId, isAwaited ? "awaited" : "unsure");
      if (event.type === "TOOL_CALL_RESULT" && this.calls.get(event.toolCallId) !== "interrupted")
        this.#set(event.toolCallId, "answered");
      if (event.type === "MESSAGES_SNAPSHOT") this.#addRepeats(event.messages);
    }
    const said = events.findLast(({ type }) => type.startsWith("TEXT_MESSAGE"));
    this.isAsking = !!outcome && !!said && "messageId" in said && answerNameIn(String(said.messageId)) !== undefined;
    if (!outcome) return;
    const interrupts = outcome.type === "interrupt" && Array.isArray(outcome.interrupts) ? outcome.interrupts : [];
    this.interrupts = interrupts.filter(isRecord).map(({ id, toolCallId }) => ({ id, toolCallId }));
    for (const { toolCallId } of this.interrupts) if (toolCallId) this.#set(toolCallId, "interrupted");
  }

  /** After a replay, a client has the calls of the thread, but not the results that it had yet to send. */
  noteReplay(): void {
    for (const [id, state] of this.calls) if (state === "awaited") this.calls.set(id, "unsure");
  }

  #set(id: string, state: CallState): void {
    this.calls.set(id, state);
    const [oldest] = this.calls.keys();
    if (oldest !== undefined && this.calls.size > MOST_IDS) this.calls.delete(oldest);
  }

  #addRepeats(messages: unknown): void {
    const ids = new Set<unknown>();
    for (const { id } of Array.isArray(messages) ? messages.filter(isRecord) : []) {
      if (ids.has(id) && this.repeatedIds.size < MOST_IDS) this.repeatedIds.add(String(id));
      ids.add(id);
    }
  }
}
