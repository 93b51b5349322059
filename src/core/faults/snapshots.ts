import type { Message } from "@ag-ui/core";
import { Transcript } from "../protocol/transcript.js";
import { historyOf } from "../routes/turn.js";
import type { TimedEvent } from "../stream/timing.js";
import type { FaultContext, FaultKind } from "./fault.js";
import { beforeEnd, insert, isText, TEXT } from "./places.js";

/** Ends the run with a snapshot of the conversation, in which the run's last text message is replaced. */
function withSnapshot(
  run: TimedEvent[],
  { turn, newId }: FaultContext,
  replace: (message: Message) => Message[],
): TimedEvent[] {
  const transcript = new Transcript(historyOf(turn, newId));
  let streamed: string | undefined;
  for (const { event } of run) {
    transcript.add(event);
    if (isText(event)) streamed = event.messageId ?? streamed;
  }
  const all = transcript.messages;
  const target = all.find(({ id }) => id === streamed) ?? all.findLast(({ role }) => role === "assistant");
  const messages = all.flatMap((message) => (message === target ? replace(message) : [message]));
  return insert(run, beforeEnd(run), [{ type: "MESSAGES_SNAPSHOT", messages }]);
}

export const renamedMessage: FaultKind = {
  name: "renamed-message",
  group: "awkward",
  description: "A closing snapshot gives the streamed message another id.",
  goodUi: "Shows the answer once, without a flicker.",
  needs: () => TEXT,
  rewrite: (run, _, context) => withSnapshot(run, context, (message) => [{ ...message, id: context.newId("msg") }]),
};

export const duplicateIds: FaultKind = {
  name: "duplicate-ids",
  group: "tolerated",
  description: "A closing snapshot holds the streamed message twice, with one id.",
  goodUi: "Shows the answer once, and does not crash on a repeated key.",
  needs: () => TEXT,
  rewrite: (run, _, context) => withSnapshot(run, context, (message) => [message, message]),
};
