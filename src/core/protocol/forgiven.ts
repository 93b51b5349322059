// What the reference client forgives in a stream. Every reader of streams here asks this file.
import { EventSchema } from "@ag-ui/core/schemas";
import type * as z from "zod";
import { isRecord } from "../data/json.js";
import { didYouMean, show } from "../text/messages.js";
import { EVENT_TYPES, type RawEvent } from "./events.js";
import type { Report } from "./rules.js";

/** The optional fields whose null the reference client forgives. Any other null makes it reject the stream. */
const FORGIVEN =
  /^(\w+\.(rawEvent|subagentRunId|result)|TOOL_CALL_((START|CHUNK)\.parentMessageId|RESULT\.role)|RUN_ERROR\.usage|RUN_STARTED\.(parentRunId|input(\.(forwardedProps|tools\.parameters|resume\.payload))?)|RUN_FINISHED\.(outcome(\.pendingToolCallIds)?|usage\.(provider|(reasoning|cache\w+)Tokens))|.*messages\.content\.metadata)$/;

const UNKNOWN = Symbol();

/** A schema that `zod` made, as those of AG-UI are. Its `def.type` tells its kind. */
type Schema =
  | z.ZodObject
  | z.ZodArray
  | z.ZodUnion
  | z.ZodDiscriminatedUnion
  | z.ZodLiteral
  | z.ZodOptional
  | z.ZodDefault
  | z.ZodString;

// The cast is needed because zod types the parts of a schema as those of its core, which have no public `def`.
const defOf = (schema: z.core.SomeType): Schema["def"] => (schema as Schema).def;

/** Whether an option of a union is the object that has this value in the field that tells them apart. */
function isTagged(option: z.core.SomeType, key: string, tag: unknown): boolean {
  const def = defOf(option);
  const field = def.type === "object" && def.shape[key] && defOf(def.shape[key]);
  return field?.type === "literal" && field.values.includes(tag);
}

/**
 * What the reference client keeps of a value before it validates it: no unknown field, no forgiven null, and no
 * member of a kind that a later protocol may have added. `path` begins with the event's type.
 */
function tolerated(value: unknown, schema: z.core.SomeType, path: string, report: Report): unknown {
  const def = defOf(schema);
  if ("innerType" in def) return tolerated(value, def.innerType, path, report);
  if (def.type === "array" && Array.isArray(value)) {
    return value.map((item) => tolerated(item, def.element, path, report)).filter((item) => item !== UNKNOWN);
  }
  if (def.type === "union") {
    const key = "discriminator" in def ? String(def.discriminator) : "";
    const tag = isRecord(value) ? value[key] : undefined;
    const option = def.options.find((one) => (key ? isTagged(one, key, tag) : defOf(one).type === "array"));
    if (option || typeof tag !== "string") return option ? tolerated(value, option, path, report) : value;
    report("unknown-field", `${path} has the unknown ${key} ${show(tag)}, so the client drops it. Use a known one.`);
    return UNKNOWN;
  }
  if (def.type !== "object" || !isRecord(value)) return value;

  const kept: Record<string, unknown> = {};
  for (const key in value) {
    const field = Object.hasOwn(def.shape, key) ? def.shape[key] : undefined;
    const inner = value[key];
    if (!field) {
      // JSON Patch allows other members.
      if (!def.shape.op)
        report("unknown-field", `The client drops the unknown field ${show(key)}. Put it in metadata.`);
    } else if (inner === null && FORGIVEN.test(`${path}.${key}`)) {
      report("null-field", `${path}.${key} is null, which 0.0.x clients may reject. Leave it out.`);
    } else {
      kept[key] = typeof inner === "object" ? tolerated(inner, field, `${path}.${key}`, report) : inner;
      if (kept[key] !== UNKNOWN) continue;
      if (!field.safeParse(undefined).success) return UNKNOWN;
      delete kept[key];
    }
  }
  return kept;
}

/** Before 1.0, reasoning was called thinking, and had no ids. */
const THINKING = /^THINKING_(START|END|TEXT_MESSAGE_(START|CONTENT|END))$/;

/** The type that has replaced a retired one. */
export function successorOf(type: string): string | undefined {
  return THINKING.test(type) ? type.replace(/^THINKING_(TEXT_)?/, "REASONING_") : undefined;
}

/** Turns what a backend sent into what the client goes on with, if anything, and reports what it forgave. */
export function createForgiver(report: Report): (event: RawEvent) => RawEvent | undefined {
  const thoughts = { span: "", message: "" };
  let count = 0;

  function asReasoning({ title: _, ...event }: RawEvent, type: string): RawEvent {
    const kind = type.includes("MESSAGE") ? "message" : "span";
    report("unknown-event", "THINKING events are retired, and the client translates them. Send REASONING events.");
    if (type.endsWith("START")) thoughts[kind] = `thinking ${++count}`;
    return {
      ...event,
      type,
      messageId: thoughts[kind],
      ...(type === "REASONING_MESSAGE_START" && { role: "reasoning" }),
    };
  }

  const hints = new Map<string, string>();
  return (sent) => {
    const successor = successorOf(sent.type);
    const event = successor ? asReasoning(sent, successor) : sent;
    const { type } = event;
    // The cast holds, because an event of a known type is still an object after it is cleaned.
    if (EVENT_TYPES.includes(type)) return tolerated(event, EventSchema, type, report) as RawEvent;
    // Looking for near names is slow, and a stream may repeat a type a million times.
    if (!hints.has(type) && hints.size < 100) hints.set(type, didYouMean(type, EVENT_TYPES));
    const fix = hints.get(type) || " Send it as a CUSTOM event.";
    report("unknown-event", `The 1.0 client drops the unknown event ${show(type)}, and 0.0.x clients reject it.${fix}`);
    return undefined;
  };
}
