// What the answer routes' client needs of a stream, besides what AG-UI asks.
import { isRecord } from "../../core/data/json.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { Report, Rule } from "../../core/protocol/rules.js";
import { show } from "../../core/text/messages.js";

/** A stream that breaks one of these is still legal AG-UI, so `diff` goes on comparing it. */
export const ANSWER_RULES: readonly string[] = ["header-first", "conversation-id"] satisfies Rule[];

const HEADER_FIELDS = ["contentFormat", "followUpEnabled", "conversationToken"];

/** A capture does not name its route, so a header is known by its fields. */
export function createHeaderCheck(report: Report): (event: RunEvent) => void {
  let first: RunEvent | undefined;
  return (event) => {
    const isHeader =
      event.type === "CUSTOM" &&
      event.name === "header" &&
      isRecord(event.value) &&
      HEADER_FIELDS.some((field) => field in event.value);
    if (isHeader && first && first.type !== "CUSTOM")
      report(
        "header-first",
        `The header comes after ${first.type}, so the UI has begun without it. Send it right after RUN_STARTED.`,
      );
    if (event.type === "RUN_STARTED") first = undefined;
    else if (isHeader || /^(TEXT_MESSAGE|STEP)_/.test(event.type)) first ??= event;
  };
}

export function checkConversationId(
  event: RunEvent,
  { conversationId }: Record<string, unknown>,
  report: Report,
): void {
  if (event.type !== "RUN_STARTED" || conversationId === undefined || event.threadId === conversationId) return;
  const ids = `The threadId is ${show(event.threadId)}, but the request's conversationId is ${show(conversationId)}.`;
  report("conversation-id", `${ids} Send that id back, or the UI loses its conversation.`);
}
