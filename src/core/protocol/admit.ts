import { show } from "../data/validation.js";
import { didYouMean } from "../text/near-names.js";
import { EVENT_TYPES } from "./checker.js";
import { tolerated } from "./forgiven.js";
import type { RawEvent } from "./frame.js";
import type { Report } from "./rules.js";
import { agUiSchemas } from "./schemas.js";
import type { Admit } from "./wire-check.js";

/** Before 1.0, reasoning was called thinking, and had no ids. */
const THINKING = /^THINKING_(START|END|TEXT_MESSAGE_(START|CONTENT|END))$/;

/** Lets in what the reference client lets in, and reports what it had to forgive. */
export function createAdmission(report: Report): Admit {
  const thoughts = { span: "", message: "" };
  let count = 0;

  function asReasoning({ title: _, ...event }: RawEvent): RawEvent {
    const type = event.type.replace(/^THINKING_(TEXT_)?/, "REASONING_");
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
    const event = THINKING.test(sent.type) ? asReasoning(sent) : sent;
    const { type } = event;
    // An event of a known type is an object before and after.
    if (EVENT_TYPES.includes(type)) return tolerated(event, agUiSchemas().event, type, report) as RawEvent;
    // Looking for near names is slow, and a stream may repeat a type a million times.
    if (!hints.has(type) && hints.size < 100) hints.set(type, didYouMean(type, EVENT_TYPES));
    const fix = hints.get(type) || " Send it as a CUSTOM event.";
    report("unknown-event", `The 1.0 client drops the unknown event ${show(type)}, and 0.0.x clients reject it.${fix}`);
    return undefined;
  };
}
