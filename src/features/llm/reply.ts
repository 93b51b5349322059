import { isRecord, parseOrText } from "../../core/data/json.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { StepContext } from "../../core/steps/context.js";
import type { CallDelta, Delta, ThinkingBlock } from "./delta.js";
import { callId, KEPT_REASONING, SAME_REPLY } from "./ids.js";
import { signatureEvent, wholeBlocks } from "./signatures.js";

export interface ModelCall {
  /** The model's id, and ours. Ours is empty until the call's start has been sent. */
  id: string;
  toolCallId: string;
  /** As the model wrote them. */
  name: string;
  json: string;
  signature?: unknown;
}

/** Turns the deltas of one completion into events, and keeps what the next round must be told. */
export class Reply {
  text = "";
  /** Only what must go back: see KEPT_REASONING. */
  reasoning: string | undefined;
  signature: ThinkingBlock[] | undefined;
  readonly calls: ModelCall[] = [];
  readonly #context: StepContext;
  readonly #labelOf: (name: string) => string | undefined;
  readonly #byIndex = new Map<number, ModelCall>();
  readonly #thinking: ThinkingBlock[] = [];
  #open: { kind: "text" | "reasoning"; messageId: string } | undefined;
  /** The first assistant message, which the tool calls belong to. */
  #parent: string | undefined;

  /** `labelOf` gives nothing for a name that no tool has. */
  constructor(context: StepContext, labelOf: (name: string) => string | undefined) {
    this.#context = context;
    this.#labelOf = labelOf;
  }

  *add({ text, reasoning, reasoning_content: kept, thinking_blocks, tool_calls }: Delta): Generator<RunEvent> {
    if (typeof kept === "string") this.reasoning = (this.reasoning ?? "") + kept;
    this.#thinking.push(...(thinking_blocks ?? []));
    if (kept || reasoning) yield* this.#think(kept || reasoning, Boolean(kept));
    if (text) yield* this.#say(text);
    for (const call of tool_calls ?? []) yield* this.#call(call);
  }

  *end(isCutShort: boolean): Generator<RunEvent> {
    yield* this.#close();
    for (const call of this.calls) {
      // Frontends parse the arguments, and a model may send none for a tool that takes none.
      const filler = call.json.trim() || isCutShort ? "" : "{}";
      if (!call.toolCallId) yield* this.#start(call);
      yield* this.#addArguments(call, filler);
      yield { type: "TOOL_CALL_END", toolCallId: call.toolCallId };
    }
    const blocks = wholeBlocks(this.#thinking);
    if (blocks.length > 0) this.signature = blocks;
    // The other routes bring no history back.
    if (this.#context.turn.route.name !== "agent" || !this.#parent) return;
    if (this.signature) yield signatureEvent("message", this.#parent, this.signature);
    for (const { toolCallId, signature } of this.calls) {
      if (signature) yield signatureEvent("tool-call", toolCallId, signature);
    }
  }

  *#think(delta: string, kept: boolean): Generator<RunEvent> {
    if (this.#open?.kind !== "reasoning") {
      yield* this.#close();
      const messageId = this.#context.newId(kept ? KEPT_REASONING : "msg");
      this.#open = { kind: "reasoning", messageId };
      yield { type: "REASONING_START", messageId };
      yield { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" };
    }
    yield { type: "REASONING_MESSAGE_CONTENT", messageId: this.#open.messageId, delta };
  }

  *#say(delta: string): Generator<RunEvent> {
    const { chunked } = this.#context.turn.route;
    if (this.#open?.kind !== "text") {
      yield* this.#close();
      this.#open = { kind: "text", messageId: this.#context.newId(this.#parent ? SAME_REPLY : "msg") };
      this.#parent ??= this.#open.messageId;
      if (!chunked) yield { type: "TEXT_MESSAGE_START", messageId: this.#open.messageId, role: "assistant" };
    }
    const { messageId } = this.#open;
    this.text += delta;
    yield chunked
      ? { type: "TEXT_MESSAGE_CHUNK", messageId, role: "assistant", delta }
      : { type: "TEXT_MESSAGE_CONTENT", messageId, delta };
  }

  *#call(delta: CallDelta): Generator<RunEvent> {
    const call = this.#callFor(delta);
    const name = delta.function?.name ?? "";
    if (!call.toolCallId) {
      call.id ||= delta.id ?? "";
      // A name may come late, in pieces, or again with every delta.
      call.name = name.startsWith(call.name) ? name : call.name + name;
    }
    call.signature ??= delta.extra_content ?? undefined;
    yield* this.#addArguments(call, delta.function?.arguments ?? "");

    // A start cannot be corrected, so it waits until the name is a tool's and something has followed it.
    for (const waiting of this.calls.filter(({ toolCallId }) => !toolCallId)) {
      if (!this.#labelOf(waiting.name) || (!waiting.json && waiting === this.calls.at(-1))) return;
      yield* this.#start(waiting);
    }
  }

  #callFor({ index, id, function: part }: CallDelta): ModelCall {
    const named = index == null && id ? this.calls.find((call) => call.id === id) : undefined;
    let call = named ?? this.#byIndex.get(index ?? 0);
    // Some endpoints give every call the same index, or none. Then a new id, or a second object, begins another call.
    const isAnother = (last: ModelCall): boolean =>
      id && last.id ? id !== last.id : Boolean(part?.arguments?.startsWith("{")) && isRecord(parseOrText(last.json));
    if (!call || (part?.name && isAnother(call))) {
      call = { id: "", toolCallId: "", name: "", json: "" };
      this.calls.push(call);
    }
    this.#byIndex.set(index ?? 0, call);
    return call;
  }

  *#start(call: ModelCall): Generator<RunEvent> {
    const { newId } = this.#context;
    yield* this.#close();
    call.id ||= newId("call");
    call.name ||= "unnamed";
    call.toolCallId = callId(newId, call.id);
    this.#parent ??= newId("msg");
    const { toolCallId, name, json } = call;
    yield {
      type: "TOOL_CALL_START",
      toolCallId,
      toolCallName: this.#labelOf(name) ?? name,
      parentMessageId: this.#parent,
    };
    if (json) yield { type: "TOOL_CALL_ARGS", toolCallId, delta: json };
  }

  *#addArguments(call: ModelCall, delta: string): Generator<RunEvent> {
    call.json += delta;
    if (delta && call.toolCallId) yield { type: "TOOL_CALL_ARGS", toolCallId: call.toolCallId, delta };
  }

  *#close(): Generator<RunEvent> {
    if (!this.#open) return;
    const { kind, messageId } = this.#open;
    this.#open = undefined;
    if (kind === "reasoning") {
      yield { type: "REASONING_MESSAGE_END", messageId };
      yield { type: "REASONING_END", messageId };
    } else if (!this.#context.turn.route.chunked) yield { type: "TEXT_MESSAGE_END", messageId };
  }
}
