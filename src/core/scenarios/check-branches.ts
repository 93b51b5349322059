import { lookUp } from "../data/templates.js";
import { checkShape, createStreamCheck } from "../protocol/checker.js";
import type { RunEvent } from "../protocol/events.js";
import type { Rule } from "../protocol/rules.js";
import { agentRoute } from "../routes/agent.js";
import type { Turn } from "../routes/turn.js";
import { allSteps } from "../steps/index.js";
import { play } from "../steps/play.js";
import type { Step } from "../steps/types.js";
import type { Scenario } from "./scenario.js";
import type { Flaw } from "./schema.js";

/** Paths double with every `if`. Past this many, only those that reach an unseen branch are played. */
const MOST_PATHS = 256;

const TURN: Turn = {
  route: agentRoute,
  prompt: "prompt",
  threadId: "thread",
  runId: "run",
  number: 1,
  params: {},
  body: {},
  messages: [],
  state: undefined,
  legacy: false,
  warnings: [],
};

/** Kinds whose events are right by construction, in any order and nesting. */
const SAFE = new Set([
  "text",
  "reasoning",
  "tool",
  "tools",
  "interrupt",
  "if",
  "state",
  "custom",
  "ui",
  "mcp",
  "wait",
  "error",
]);

type Complain = (step: Step | undefined, rule: Rule, message: string) => void;

/** A flaw that breaks a protocol rule. */
export interface Breach extends Flaw {
  rule: Rule;
}

interface Choice {
  condition: object;
  taken: boolean;
}

/** Plays every branch of a scenario, through all its turns, and reports what breaks the protocol. */
export function checkBranches(scenario: Scenario): Breach[] {
  if (scenario.unchecked || [...scenario.uses].every((kind) => SAFE.has(kind))) return [];
  const paths = new Map([...allSteps(scenario)].map(({ step, path }) => [step, path]));
  const flaws = new Map<string, Breach>();
  const complain: Complain = (step, rule, problem) => {
    const path = (step && paths.get(step)) ?? ["steps"];
    const message = `${problem} To break the protocol on purpose, set "unchecked: true".`;
    flaws.set(`${path} ${message.replace(/\w+_\d+/g, "")}`, { path, message, rule });
  };

  const queue: boolean[][] = [[]];
  const flipped = new Set<object>();
  for (const script of queue) {
    const choices = playConversation(scenario, script, complain);
    for (const [index, { condition }] of choices.entries()) {
      if (index < script.length || (queue.length >= MOST_PATHS && flipped.has(condition))) continue;
      flipped.add(condition);
      queue.push([...choices.slice(0, index).map(({ taken }) => taken), false]);
    }
  }
  return [...flaws.values()];
}

/** Follows `script` at the first branches and `then` at the rest. Returns the choices that it met. */
function playConversation(scenario: Scenario, script: boolean[], complain: Complain): Choice[] {
  const choices: Choice[] = [];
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
    check(event);
  }

  for (let stepPath: Step[] | undefined = []; stepPath; ) {
    const decided = new Map<string, boolean>();
    const outputs = play({
      scenario,
      turn: TURN,
      stepPath,
      newId: (prefix) => `${prefix}_${++count}`,
      rehearsal: {
        enter(step) {
          current = step;
        },
        holds(condition, { values }) {
          // One condition on the same values has one answer: two steps under it are played together or not at all.
          const key = JSON.stringify([condition, Object.keys(condition).map((name) => lookUp(name, values))]);
          const taken = decided.get(key) ?? script[choices.length] ?? true;
          if (!decided.has(key)) choices.push({ condition, taken });
          decided.set(key, taken);
          return taken;
        },
      },
    });
    let waits = false;
    for (const output of outputs) {
      if (typeof output !== "object") continue;
      inspect(output);
      const outcome = output.type === "RUN_FINISHED" ? output.outcome : undefined;
      waits = outcome?.type === "interrupt" || (outcome?.type === "success" && !!outcome.pendingToolCallIds);
    }
    stepPath = waits && current ? scenario.bookmarks.get(current)?.stepPath : undefined;
    current = undefined;
  }
  return choices;
}
