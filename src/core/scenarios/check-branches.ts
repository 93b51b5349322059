import { fieldError, type Problem } from "../data/problem.js";
import { checkShape, createStreamCheck } from "../protocol/check.js";
import type { RunEvent } from "../protocol/events.js";
import type { Rule } from "../protocol/rules.js";
import { agentRoute } from "../routes/agent.js";
import type { Turn } from "../routes/turn.js";
import { allSteps } from "../steps/index.js";
import { HTTP_TOO_LATE, type RunOptions } from "../steps/play.js";
import type { Step } from "../steps/types.js";
import { readValue } from "../steps/values.js";
import { ReplyInstead, type StepOutput } from "../stream/timing.js";
import { freshIds } from "../text/ids.js";
import { runScenario, type Script } from "./scenario.js";

/** Paths double with every `if`. Past this many, only those that reach an unseen branch are played. */
const MOST_PATHS = 256;

const BODY = { threadId: "thread", runId: "run", protocolVersion: "1.0", messages: [] };
const REQUEST = { method: "POST", path: agentRoute.path, query: new URLSearchParams(), headers: {}, body: "" };
export const SAMPLE_TURN: Turn = {
  ...agentRoute.read(BODY, {}, freshIds),
  request: REQUEST,
  prompt: "prompt",
  number: 1,
  body: {},
};

/** These kinds of step always send legal events, in any order and nesting. */
const SAFE = new Set([
  "text",
  "reasoning",
  "tool",
  "tools",
  "interrupt",
  "ask",
  "a2ui",
  "if",
  "state",
  "custom",
  "ui",
  "mcp",
  "wait",
  "error",
]);

type Complain = (step: Step | undefined, rule: Rule | undefined, message: string) => void;

interface Branch {
  condition: object;
  taken: boolean;
}

/** Plays every branch of a scenario, through all its turns, and reports what breaks the protocol. */
export function checkBranches(script: Script): Problem[] {
  if (script.definition.unchecked || [...script.kinds].every((kind) => SAFE.has(kind))) return [];
  const paths = new Map([...allSteps(script.definition)].map(({ step, path }) => [step, path]));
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

const waitsForUser = (step: Step | undefined): boolean => !!step && ("ask" in step || "a2ui" in step);

/** Follows `plan` at the first branches and `then` at the rest. Returns the choices that it met. */
function playConversation(script: Script, plan: boolean[], complain: Complain): Branch[] {
  const choices: Branch[] = [];
  let count = 0;
  let current: Step | undefined;
  // The step that opened an item is the one to blame when it is left open.
  const openers = new Map<string, Step>();
  const check = createStreamCheck((rule, message) => {
    // What a placeholder holds is not known until the request comes.
    if (rule === "patch" && message.includes("{{")) return;
    const opener = rule === "left-open" ? openers.get(/"(.*)"/s.exec(message)?.[1] ?? "") : undefined;
    complain(opener ?? current, rule, message);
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
          (outcome?.type === "success" && (!!outcome.pendingToolCallIds || waitsForUser(current)));
      }
    } catch (error) {
      if (!(error instanceof ReplyInstead)) throw error;
    }
    stepPath = waits && current ? script.resumePoints.get(current)?.stepPath : undefined;
    current = undefined;
  }
  return choices;
}
