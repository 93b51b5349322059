import type { Message } from "@ag-ui/core";
import * as z from "zod";
import { fields } from "../data/validation.js";
import type { RunEvent } from "../protocol/events.js";
import { Duration, milliseconds } from "../text/duration.js";
import type { StepKind } from "./context.js";
import { Name } from "./parts.js";
import { withUnusedIds } from "./written-ids.js";

export const CustomStep = fields({ custom: Name, value: z.unknown().optional() });
export const WaitStep = fields({ wait: Duration });
// These two schemas are loose, because the protocol check judges the rest, unless `unchecked` is set.
export const EventStep = fields({ event: z.looseObject({ type: z.string() }) });
export const MessagesStep = fields({
  messages: z.array(z.looseObject({ id: z.string().optional(), role: z.string() })),
});

export const SECOND_HEADER =
  'sends a second "header" event on the answer routes. To change the first, give the scenario a "header" field, such as header: { followUpEnabled: false }.';

export const custom: StepKind<z.output<typeof CustomStep>> = {
  name: "custom",
  description: "`CUSTOM`, with that name and a `value`.",
  schema: CustomStep,
  isAlwaysLegal: true,
  play({ custom: name, value = {} }, { fill, turn, warn }) {
    if (name === "header" && turn.route.header) warn(`A step ${SECOND_HEADER}`);
    return [{ type: "CUSTOM", name: fill.text(name), value: fill.json(value) }];
  },
};

export const wait: StepKind<z.output<typeof WaitStep>> = {
  name: "wait",
  description: "Silence for a duration such as `2s`, whatever the speed.",
  schema: WaitStep,
  isAlwaysLegal: true,
  play: (step) => [milliseconds(step.wait)],
};

export const event: StepKind<z.output<typeof EventStep>> = {
  name: "event",
  description: "Any event, as written.",
  schema: EventStep,
  play: (step, context) => [withUnusedIds(context.fill.strings(step.event), context) as RunEvent],
};

export const messages: StepKind<z.output<typeof MessagesStep>> = {
  name: "messages",
  description: "`MESSAGES_SNAPSHOT`: the request's messages, this run's, then these. Missing ids are made up.",
  schema: MessagesStep,
  *play(step, context) {
    const added = context.fill.strings(step.messages).map(({ id = context.newId("msg"), ...rest }) => ({
      id,
      ...rest,
    }));
    // One that repeats an id replaces the earlier message, in its place.
    const all = [...(context.transcript?.messages ?? []), ...(added as Message[])];
    context.messageId = undefined;
    yield { type: "MESSAGES_SNAPSHOT", messages: [...new Map(all.map((message) => [message.id, message])).values()] };
  },
};
