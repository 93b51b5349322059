// Finds the step that waits for a tool's result, a resume or a click.

import { type Choice, named } from "../../scenarios/matching.js";
import type { Picker } from "../../scenarios/picker.js";
import type { Scenario } from "../../scenarios/scenario.js";
import { ACKNOWLEDGEMENT } from "../../scenarios/scenario-index.js";
import { show } from "../../text/messages.js";
import { type Continuation, continuationFrom } from "../replies.js";
import { resumeIdOf } from "../resume-ids.js";

function acknowledgement({ scenarios }: Picker, warning: string): Choice {
  return { ...named(scenarios, ACKNOWLEDGEMENT, "The mock"), why: "unknown id", by: "nothing", warning };
}

export function goOn(responder: Scenario, continuation: Continuation): Choice {
  return { responder, why: "continues", by: "continuation", continuation };
}

/** A resume that names no interrupt can be placed only in a scenario that has just one. */
function resumedWithoutId(picker: Picker, continuation: Continuation, { responder }: Choice): Choice {
  const points = "source" in responder ? [...(responder.script?.resumePoints ?? [])] : [];
  const [id, other] = points.flatMap(([step, { resumeId }]) => ("interrupt" in step ? [resumeId] : []));
  if ("source" in responder && id && !other) return goOn(responder, { ...continuation, ids: [id] });
  return acknowledgement(picker, "The resume does not say which interrupt it answers, so no scenario could go on.");
}

/** Finds the scenario that waits for a tool result, a resume or an action. `byPrompt` is what the prompt would pick. */
export function continued(picker: Picker, continuation: Continuation, byPrompt: () => Choice): Choice {
  const { ids, replies = ids.map((id) => ({ ...continuation, id })) } = continuation;
  if (ids.length === 0) return resumedWithoutId(picker, continuation, byPrompt());
  const isAction = continuation.status === undefined && replies.length > 1;
  const waiter = ({ id }: { id: string }): Scenario | undefined => picker.scenarios.byResumeId.get(resumeIdOf(id));
  const scenario = (isAction ? replies.slice(0, 1) : replies).map(waiter).find(Boolean);
  if (!scenario) {
    const warning = `No scenario waits for ${show(ids[0])}: the id is from elsewhere, or the scenario has changed.`;
    return acknowledgement(picker, warning);
  }
  const own = replies.filter((reply) => waiter(reply) === scenario);
  const place = ({ id }: { id: string }): number => scenario.resumeIds.indexOf(resumeIdOf(id));
  // Of an action and a tool's result, the one that answers the later step is the new one.
  if (isAction) own.sort((a, b) => place(b) - place(a));
  const skipped = isAction ? undefined : replies.find((reply) => waiter(reply) !== scenario);
  const warning =
    skipped && `The resume's entry for ${show(skipped.id)} was skipped: ${show(scenario.name)} did not ask it.`;
  return { ...goOn(scenario, continuationFrom(own)), warning };
}
