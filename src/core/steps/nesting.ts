import * as z from "zod";
import { isValueName, VALUE_NAMES } from "../data/templates.js";
import { fields } from "../data/validation.js";
import { isRunWide, type RunEvent } from "../protocol/events.js";
import type { Ending } from "../routes/turn.js";
import type { StepKind } from "./context.js";
import { JsonObject, Name, Steps } from "./parts.js";
import type { IfStep, NamedStep, SubagentStep } from "./types.js";

export const step: StepKind<NamedStep> = {
  name: "step",
  description: "`STEP_STARTED`, the inner `steps` if there are any, `STEP_FINISHED`.",
  schema: fields({ step: Name, steps: Steps.optional() }),
  *play({ step: stepName, steps = [] }, stage) {
    yield { type: "STEP_STARTED", stepName };
    yield* stage.play(steps);
    // A step that fails stays unfinished, unless only a subagent fails and the run goes on.
    if (stage.ending?.kind !== "error" || stage.owner) yield { type: "STEP_FINISHED", stepName };
  },
};

const Condition = JsonObject.check(({ value, issues }) => {
  for (const name of Object.keys(value).filter((key) => !isValueName(key))) {
    issues.push({ code: "custom", input: name, message: `about one of ${VALUE_NAMES.join(", ")}` });
  }
});

export const branch: StepKind<IfStep> = {
  name: "if",
  description: "Plays `then` if every named value is equal, and otherwise `else`.",
  schema: fields({ if: Condition, then: Steps.optional(), else: Steps.optional() }),
  play({ if: condition, then = [], else: otherwise = [] }, stage) {
    // A run that continues goes back into the branch that it left: the values that chose it are gone.
    const [next] = stage.trail;
    return stage.play((next ? then.includes(next) : stage.holds(condition)) ? then : otherwise);
  },
};

function lastEventOf(subagentRunId: string, ending: Ending | undefined): RunEvent {
  if (ending?.kind === "error") {
    return { type: "SUBAGENT_ERROR", subagentRunId, message: ending.message, code: ending.code };
  }
  const interruptIds = ending?.kind === "interrupt" ? [ending.interrupt.id] : undefined;
  const outcome = ending ? ({ type: "suspended", interruptIds } as const) : ({ type: "success" } as const);
  return { type: "SUBAGENT_FINISHED", subagentRunId, outcome };
}

export const subagent: StepKind<SubagentStep> = {
  name: "subagent",
  description:
    "`SUBAGENT_STARTED` with an optional `description`, the inner `steps` as its own, `SUBAGENT_FINISHED`. An inner `error` is `SUBAGENT_ERROR`, and the run goes on.",
  schema: fields({ subagent: Name, description: z.string().optional(), steps: Steps }),
  *play({ subagent: name, description, steps }, stage) {
    const subagentRunId = stage.newId("sub");
    const parentSubagentRunId = stage.owner;
    yield { type: "SUBAGENT_STARTED", subagentRunId, name, description, parentSubagentRunId };
    Object.assign(stage, { owner: subagentRunId, messageId: undefined });
    for (const beat of stage.play(steps)) {
      const unowned = typeof beat === "object" && !isRunWide(beat) && !("subagentRunId" in beat);
      yield unowned ? Object.assign(beat, { subagentRunId }) : beat;
    }
    Object.assign(stage, { owner: parentSubagentRunId, messageId: undefined });
    yield lastEventOf(subagentRunId, stage.ending);
    if (stage.ending?.kind === "error") stage.ending = undefined;
  },
};
