import { PROTOCOL_VERSION } from "@ag-ui/core";
import type { Problem } from "../data/problem.js";
import type { Turn } from "../routes/turn.js";
import { valuesOf } from "../steps/values.js";
import { timed } from "../stream/timing.js";
import { fingerprint } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { checkBranches } from "./check-branches.js";
import { plainCopy } from "./plain-copy.js";
import { compile, createScenario, failureOf, playScript, type Scenario, type Script } from "./scenario.js";
import { type CheckedDefinition, type Respond, validateScenario } from "./schema.js";

/** A scenario whose steps come from a function. `fields` has its other fields. */
export function createCodeScenario(
  name: string,
  source: string,
  fields: CheckedDefinition,
  respond: Respond,
): Scenario {
  // Its steps are unknown until it runs, so each step's own resume id is followed by one for the whole scenario.
  const resumeId = fingerprint(`${fold(name)} respond`);

  async function scriptFor(turn: Turn): Promise<Script> {
    // The function gets a copy, so that nothing it does to its values changes the run.
    const answer: unknown = await respond(structuredClone({ ...valuesOf(turn), messages: turn.messages }));
    if (typeof answer !== "string" && !Array.isArray(answer))
      throw new TypeError(`"respond" must return text or a list of steps, but returned ${show(answer)}.`);
    const errors: Problem[] = [];
    const value = plainCopy({ steps: typeof answer === "string" ? [{ text: answer }] : answer }, errors);
    const checked = errors.length > 0 ? { errors } : validateScenario(value);
    const script = checked.definition && compile(name, { ...fields, steps: checked.definition.steps }, `_${resumeId}`);
    const problems = script ? checkBranches(script) : checked.errors;
    if (!script || problems.length > 0) throw new TypeError(problems.map(({ message }) => message).join(" "));
    return script;
  }

  return {
    ...createScenario(name, source, fields),
    script: undefined,
    scriptFor,
    resumeIds: [resumeId],
    async *respond(turn, context) {
      let script: Script;
      const stopWatching = context.services.warnIfSlow(
        `"respond" of the scenario ${show(name)} has not returned, and its run is waiting. Look for a promise that never resolves.`,
      );
      try {
        script = await scriptFor(turn);
      } catch (error) {
        const { threadId, runId } = turn;
        const started = timed({ type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION });
        yield [started, timed(failureOf(name, error, context))];
        return;
      } finally {
        stopWatching();
      }
      yield* playScript(name, script, turn, context, true);
    },
  };
}
