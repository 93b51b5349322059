import { fieldError, type Problem } from "../data/problem.js";
import { placeholdersIn } from "../data/templates.js";
import { checkShape, createStreamCheck } from "../protocol/check.js";
import type { RunEvent } from "../protocol/events.js";
import type { Rule } from "../protocol/rules.js";
import { agentRoute } from "../routes/agent.js";
import type { Turn } from "../routes/turn.js";
import { allSteps, kindOf } from "../steps/index.js";
import { HTTP_TOO_LATE, type RunOptions } from "../steps/play.js";
import type { Step } from "../steps/types.js";
import { readValue } from "../steps/values.js";
import { ReplyInstead, type StepOutput } from "../stream/timing.js";
import { freshIds } from "../text/ids.js";
import { runScenario, type Script } from "./scenario.js";

/** Paths double with every `if`. Past this many, only those that reach an unseen branch are played. */
const MOST_PATHS = 256;

const BODY = { threadId: "thread", runId: "run", protocolVersion: "1.0", messages: [] };
const REQUEST = { method: "POST", path: agentRoute.paths[0], query: new URLSearchParams(), headers: {}, body: "" };
export const SAMPLE_TURN: Turn = {
  ...agentRoute.read(BODY, {}, freshIds),
  request: REQUEST,
  prompt: "prompt",
  number: 1,
  body: {},
};

type Complain = (step: Step | undefined, rule: Rule | undefined, message: string) => void;

interface Branch {
  condition: object;
  taken: boolean;
}

/** Plays every branch of a scenario, through all its turns, and reports what breaks the protocol. */
export function checkBranches(script: Script): Problem[] {
  const paths = new Map([...allSteps(script.definition)].map(({ step, path }) => [step, path]));
  if (script.definition.unchecked || [...paths.keys()].every((step) => kindOf(step)?.isAlwaysLegal)) return [];
  const errors = new Map<string, Problem>();
  const complain: Complain = (step, rule, problem) => {
    const path = (step && paths.get(step)) ?? ["steps"];
    const message = rule ? `${problem} To break the protocol on purpose, set "unchecked: true".` : problem;
    errors.set(`${path} ${message.replace(/\w+_\d+/g, "")}`, { ...fieldError(path, message), rule });
  };

  const queue: boolean[][] = [[]];
  const flipped = new Set<object>();
  for (const plan of queue) {
    const choices = playConversation(script, plan, complain);
    for (const [index, { condition }] of choices.entries()) {
      if (index < plan.length || (queue.length >= MOST_PATHS && flipped.has(condition))) continue;
      flipped.add(condition);
      queue.push([...choices.slice(0, index).map(({ taken }) => taken), false]);
    }
  }
  return [...errors.values()];
}

/** Follows `plan` at the first branches and `then` at the rest. Returns the choices that it met. */
function playConversation(script: Script, plan: boolean[], complain: Complain): Branch[] {
  const choices: Branch[] = [];
  let count = 0;
  let current: Step | undefined;
  // The step that opened an item is the one to blame when it is left open.
  const openers = new Map<string, Step>();
  const check = createStreamCheck((rule, message, id = "") => {
    // What a placeholder holds is not known until the request comes.
    if (rule === "patch" && placeholdersIn(current).length > 0) return;
    complain((rule === "left-open" && openers.get(id)) || current, rule, message);
  });

  function inspect(event: RunEvent): void {
    const written = current !== undefined && ("event" in current || event.type === "MESSAGES_SNAPSHOT");
    if (written && !checkShape(event, (rule, message) => complain(current, rule, message))) return;
    if (current && "event" in current && /_START(ED)?$/.test(event.type)) {
      for (const value of Object.values(event)) openers.set(String(value), current);
    }
    if (event.type === "ACTIVITY_DELTA" && event.messageId === "") {
      complain(
        current,
        "patch",
        `This run has no "${event.activityType}" activity to patch. Send one with "content" first.`,
      );
    }
    if (event.type === "RUN_ERROR" && event.code === HTTP_TOO_LATE) complain(current, undefined, event.message);
    check(event);
  }

  for (let stepPath: Step[] | undefined = []; stepPath; ) {
    const decided = new Map<unknown, boolean>();
    const options: RunOptions = {
      turn: SAMPLE_TURN,
      newId: (prefix) => `${prefix}_${++count}`,
      guide: {
        enter(step) {
          current = step;
        },
        holds(condition, { values }) {
          // The same condition on the same values must always go the same way, or impossible paths would be checked.
          const key =
            typeof condition === "function"
              ? condition
              : JSON.stringify([condition, Object.keys(condition).map((name) => readValue(name, values))]);
          const taken = decided.get(key) ?? plan[choices.length] ?? true;
          if (!decided.has(key)) choices.push({ condition, taken });
          decided.set(key, taken);
          return taken;
        },
      },
    };
    let waits = false;
    try {
      const outputs: Iterable<StepOutput> = runScenario(script, options, stepPath);
      for (const output of outputs) {
        if (typeof output !== "object") continue;
        inspect(output);
        const outcome = output.type === "RUN_FINISHED" ? output.outcome : undefined;
        waits =
          outcome?.type === "interrupt" ||
          (outcome?.type === "success" &&
            (!!outcome.pendingToolCallIds || !!(current && kindOf(current)?.waitsForUser)));
      }
    } catch (error) {
      if (!(error instanceof ReplyInstead)) throw error;
    }
    stepPath = waits && current ? script.resumePoints.get(current)?.stepPath : undefined;
    current = undefined;
  }
  return choices;
}
