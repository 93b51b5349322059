import type { RunEvent } from "../../core/protocol/events.js";
import type { StepContext } from "../../core/steps/context.js";
import type { CallDelta, Delta } from "./chat.js";
import { callId, KEPT_REASONING } from "./ids.js";

export interface ModelCall {
  /** The model's id, and ours. */
  id: string;
  toolCallId: string;
  /** As the model wrote them. */
  name: string;
  json: string;
}

/** Turns the deltas of one completion into events, and keeps what the next round must be told. */
export class Reply {
  text = "";
  /** Only what must go back: see KEPT_REASONING. */
  reasoning = "";
  readonly calls: ModelCall[] = [];
  readonly #context: StepContext;
  readonly #labelOf: (name: string) => string;
  readonly #byIndex = new Map<number, ModelCall>();
  #open: { kind: "text" | "reasoning"; messageId: string } | undefined;
  /** The message that the tool calls belong to. */
  #parent: string | undefined;

  constructor(context: StepContext, labelOf: (name: string) => string) {
    this.#context = context;
    this.#labelOf = labelOf;
  }

  *add(delta: Delta): Generator<RunEvent> {
    const thought = delta.reasoning_content || delta.reasoning;
    if (thought) yield* this.#think(thought, Boolean(delta.reasoning_content));
    const text = delta.content || delta.refusal;
    if (text) yield* this.#say(text);
    for (const call of delta.tool_calls ?? []) yield* this.#call(call);
  }

  *end(): Generator<RunEvent> {
    yield* this.#close();
    for (const call of this.calls) {
      const { toolCallId } = call;
      // Frontends parse the arguments, and a model may send none for a tool that takes none.
      if (!call.json.trim()) {
        call.json = "{}";
        yield { type: "TOOL_CALL_ARGS", toolCallId, delta: call.json };
      }
      yield { type: "TOOL_CALL_END", toolCallId };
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
    if (kept) this.reasoning += delta;
    yield { type: "REASONING_MESSAGE_CONTENT", messageId: this.#open.messageId, delta };
  }

  *#say(delta: string): Generator<RunEvent> {
    const { chunked } = this.#context.turn.route;
    if (this.#open?.kind !== "text") {
      yield* this.#close();
      this.#open = { kind: "text", messageId: this.#context.newId("msg") };
      if (this.calls.length === 0) this.#parent = this.#open.messageId;
      if (!chunked) yield { type: "TEXT_MESSAGE_START", messageId: this.#open.messageId, role: "assistant" };
    }
    const { messageId } = this.#open;
    this.text += delta;
    yield chunked
      ? { type: "TEXT_MESSAGE_CHUNK", messageId, role: "assistant", delta }
      : { type: "TEXT_MESSAGE_CONTENT", messageId, delta };
  }

  *#call({ index, id, function: part }: CallDelta): Generator<RunEvent> {
    const { newId } = this.#context;
    let call = this.#byIndex.get(index ?? 0);
    // Some endpoints give every call the same index, or none, and only the id tells them apart.
    if (!call || (id && part?.name && id !== call.id)) {
      yield* this.#close();
      const own = id || newId("call");
      call = { id: own, toolCallId: callId(newId, own), name: part?.name || "unnamed", json: "" };
      this.calls.push(call);
      this.#byIndex.set(index ?? 0, call);
      this.#parent ??= newId("msg");
      const toolCallName = this.#labelOf(call.name);
      yield { type: "TOOL_CALL_START", toolCallId: call.toolCallId, toolCallName, parentMessageId: this.#parent };
    }
    if (!part?.arguments) return;
    call.json += part.arguments;
    yield { type: "TOOL_CALL_ARGS", toolCallId: call.toolCallId, delta: part.arguments };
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
