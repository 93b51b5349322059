import { createHash } from "node:crypto";
import type { JsonPatch } from "@ag-ui/core";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { createChunkExpander } from "../../core/protocol/chunks.js";
import { type EventOf, type Frame, hasType, type RunEvent } from "../../core/protocol/events.js";
import { Shape } from "./shape.js";

export type Aspect = "text" | "ids" | "chunking" | "timing";

/** Fields that depend only on the style of streaming, or that the outline records elsewhere. */
const STRUCTURAL = /^(type|timestamp|delta|role|toolCallName|outcome|result|code|.*Id)$/;

/** Fields whose values are among the features. */
const IN_FEATURES = /^(value|snapshot|content|patch|usage|metadata|stepName|activityType|name)$/;
const LONGEST_TEXT = 100_000;

/** A summary of what a frontend can depend on in a stream. */
export class Outline {
  /** What there is to show, such as `tool.search` or `state`, with the data in it. */
  readonly features = new Map<string, Shape>();
  /** Events and fields that the client ignores or that carry nothing to show. */
  readonly extras = new Set<string>();
  /** The events' other fields, such as `RUN_ERROR.message`, as JSON. */
  readonly details = new Map<string, Shape>();
  /** The start of what was said. */
  text = "";
  /** The status of a reply that came in place of a stream. */
  status: number | undefined;
  /** How its runs end. A repeat is left out. */
  readonly endings: string[] = [];
  readonly errorCodes = new Set<string>();
  readonly #digests = new Map<Aspect, ReturnType<typeof createHash>>();
  readonly #ids = new Set<unknown>();
  readonly #expand = createChunkExpander();
  readonly #calls = new Map<string, { tool: Shape; args: string }>();

  readonly see = ({ value }: Pick<Frame, "value">, event: RunEvent | undefined): void => {
    if (!hasType(value)) return;
    this.#note("chunking", value.type);
    for (const [key, field] of sortedEntries(value)) {
      if (key === "delta" && typeof field === "string") this.#note("chunking", field.length);
      else if (key === "timestamp") this.#note("timing", field);
      else if (key.endsWith("Id")) this.#noteId(field);
      else if (!STRUCTURAL.test(key) && !IN_FEATURES.test(key)) this.#detail(`${value.type}.${key}`, field);
      if (event && field !== null && !STRUCTURAL.test(key) && isExtra(event, key)) this.extras.add(`field.${key}`);
    }
    if (!event) this.extras.add(`event.${value.type}`);
    else for (const expanded of this.#expand(event)) this.#take(expanded);
    if (event?.metadata) this.#feature("metadata").add(event.metadata);
  };

  seeReply(status: number, body: string | undefined): void {
    this.status = status;
    this.#end("an HTTP reply");
    if (body) this.#feature("reply").add(parseOrText(body));
  }

  #detail(path: string, value: unknown): void {
    const shape = this.details.get(path) ?? new Shape();
    this.details.set(path, shape);
    shape.add(typeof value === "object" ? JSON.stringify(value, inKeyOrder).slice(0, 1000) : value);
  }

  /** The same for two streams that agree in an aspect. */
  digest(aspect: Aspect): string | undefined {
    return this.#digests.get(aspect)?.copy().digest("hex");
  }

  #note(aspect: Aspect, value: unknown): void {
    const hash = this.#digests.get(aspect) ?? createHash("sha256");
    this.#digests.set(aspect, hash.update(aspect === "text" ? String(value) : `:${JSON.stringify(value)}`));
    if (aspect === "text" && this.text.length < LONGEST_TEXT) this.text += value;
  }

  /** Each id is noted once, so that splitting a message into more events does not count as other ids. */
  #noteId(id: unknown): void {
    if (!this.#ids.has(id)) this.#note("ids", id);
    this.#ids.add(id);
  }

  #feature(path: string): Shape {
    const shape = this.features.get(path) ?? new Shape();
    this.features.set(path, shape);
    return shape;
  }

  #patch(path: string, patch: JsonPatch): void {
    const shape = this.#feature(path);
    for (const step of patch) if (step.op === "add" || step.op === "replace") shape.addAt(step.path, step.value);
  }

  #end(ending: string): void {
    if (this.endings.at(-1) !== ending) this.endings.push(ending);
  }

  #finish({ outcome, result, usage }: EventOf<"RUN_FINISHED">): void {
    this.#end(outcome?.type ?? "success");
    if (result !== undefined) this.#feature("result").add(result);
    if (usage) this.#feature("usage").add(usage);
    for (const { id: _, ...interrupt } of outcome?.type === "interrupt" ? outcome.interrupts : [])
      this.#feature(`interrupt.${interrupt.reason}`).add(interrupt);
  }

  #take(event: RunEvent): unknown {
    const call = "toolCallId" in event ? this.#calls.get(event.toolCallId ?? "") : undefined;
    switch (event.type) {
      case "TEXT_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CONTENT":
        this.#note("text", event.delta);
        return this.#feature(event.type === "TEXT_MESSAGE_CONTENT" ? "text" : "reasoning");
      case "MESSAGES_SNAPSHOT": {
        // Some backends stream nothing, and put the answer here.
        const answers = event.messages.slice(event.messages.findLastIndex(({ role }) => role === "user") + 1);
        if (answers.some(({ role, content }) => role === "assistant" && content)) this.#feature("text");
        return this.extras.add(`event.${event.type}`);
      }
      case "TOOL_CALL_START": {
        const tool = this.#feature(`tool.${event.toolCallName}`);
        tool.kinds.add("an object");
        return this.#calls.set(event.toolCallId, { tool, args: "" });
      }
      case "TOOL_CALL_ARGS":
        if (call) call.args += event.delta;
        return undefined;
      case "TOOL_CALL_END":
        return call?.tool.field("args").add(parseOrText(call.args || "{}"));
      case "TOOL_CALL_RESULT": {
        const result = typeof event.content === "string" ? parseOrText(event.content) : event.content;
        return (call?.tool.field("result") ?? this.#feature("tool result")).add(result);
      }
      case "STEP_STARTED":
        return this.#feature(`step.${event.stepName}`);
      case "SUBAGENT_STARTED":
        return this.#feature(`subagent.${event.name}`);
      case "CUSTOM":
        return this.#feature(`custom.${event.name}`).add(event.value);
      case "STATE_SNAPSHOT":
        return this.#feature("state").add(event.snapshot);
      case "STATE_DELTA":
        return this.#patch("state", event.delta);
      case "ACTIVITY_SNAPSHOT":
        return this.#feature(`activity.${event.activityType}`).add(event.content);
      case "ACTIVITY_DELTA":
        return this.#patch(`activity.${event.activityType}`, event.patch);
      case "RUN_FINISHED":
        return this.#finish(event);
      case "RUN_ERROR":
        if (event.code !== undefined) this.errorCodes.add(event.code);
        return this.#end("RUN_ERROR");
      case "RAW":
      case "SUBAGENT_ERROR":
      case "REASONING_ENCRYPTED_VALUE":
        return this.extras.add(`event.${event.type}`);
      default:
        return undefined;
    }
  }
}

/** The order of keys means nothing in JSON. */
function sortedEntries(value: object): [string, unknown][] {
  return Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
}

function inKeyOrder(_: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(sortedEntries(value)) : value;
}

/** A field that the client drops, or that only describes. */
function isExtra(event: RunEvent, key: string): boolean {
  return !(key in event) || key === "rawEvent" || key === "input" || key === "description";
}
