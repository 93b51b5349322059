import * as z from "zod";
import { SUBAGENT, subagentIn } from "../conversation/resume-ids.js";
import { fields } from "../data/validation.js";
import { isRunWide, type RunEvent } from "../protocol/events.js";
import type { Ending } from "../routes/turn.js";
import { Condition } from "./conditions.js";
import type { StepKind } from "./context.js";
import { Name, Steps } from "./parts.js";
import type { IfStep, NamedStep, SubagentStep } from "./types.js";

export const step: StepKind<NamedStep> = {
  name: "step",
  description: "`STEP_STARTED`, the inner `steps` if there are any, `STEP_FINISHED`.",
  schema: fields({ step: Name, steps: Steps.optional() }),
  *play({ step: name, steps = [] }, context) {
    const stepName = context.fill.text(name);
    yield { type: "STEP_STARTED", stepName };
    yield* context.play(steps);
    // A step that fails stays unfinished, unless only a subagent fails and the run goes on.
    if (context.ending?.kind !== "error" || context.subagents.length > 0) yield { type: "STEP_FINISHED", stepName };
  },
};

export const branch: StepKind<IfStep> = {
  name: "if",
  description: "Plays `then` if the condition holds, and otherwise `else`.",
  schema: fields({ if: Condition, then: Steps.optional(), else: Steps.optional() }),
  isAlwaysLegal: true,
  play({ if: condition, then = [], else: otherwise = [] }, context) {
    // A continuing run re-enters the branch that it left, because the values that chose it may have changed.
    const [next] = context.stepPath;
    return context.play((next ? then.includes(next) : context.holds(condition)) ? then : otherwise);
  },
};

function lastEventOf(subagentRunId: string, ending: Ending | undefined): RunEvent {
  if (ending?.kind === "error") {
    return { type: "SUBAGENT_ERROR", subagentRunId, message: ending.message, code: ending.code };
  }
  const interruptIds = ending?.kind === "interrupt" ? ending.interrupts.map(({ id }) => id) : undefined;
  const outcome = ending ? ({ type: "suspended", interruptIds } as const) : ({ type: "success" } as const);
  return { type: "SUBAGENT_FINISHED", subagentRunId, outcome };
}

export const subagent: StepKind<SubagentStep> = {
  name: "subagent",
  description:
    "`SUBAGENT_STARTED` with an optional `description`, the inner `steps` as its own, `SUBAGENT_FINISHED`. An inner `error` is `SUBAGENT_ERROR`, and the run goes on.",
  schema: fields({ subagent: Name, description: z.string().optional(), steps: Steps }),
  *play({ subagent: written, description: about, steps }, context) {
    const { name, description } = context.fill.strings({ name: written, description: about });
    const { subagents, stepPath, turn } = context;
    // A subagent that goes on after a reply keeps its id, or a UI would show it twice.
    const earlierId = stepPath.length > 0 ? subagentIn(turn.continuation?.ids[0] ?? "", subagents.length) : undefined;
    const subagentRunId = earlierId ?? context.newId(SUBAGENT);
    const parentSubagentRunId = subagents.at(-1);
    yield { type: "SUBAGENT_STARTED", subagentRunId, name, description, parentSubagentRunId };
    subagents.push(subagentRunId);
    context.messageId = undefined;
    for (const output of context.play(steps)) {
      const unowned = typeof output === "object" && !isRunWide(output) && !("subagentRunId" in output);
      yield unowned ? Object.assign(output, { subagentRunId }) : output;
    }
    subagents.pop();
    context.messageId = undefined;
    yield lastEventOf(subagentRunId, context.ending);
    if (context.ending?.kind === "error") context.ending = undefined;
  },
};
