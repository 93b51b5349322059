import { a2ui } from "./a2ui.js";
import { ask } from "./ask.js";
import type { StepKind } from "./context.js";
import { error, interrupt } from "./endings.js";
import { http } from "./http.js";
import { mcp } from "./mcp.js";
import { branch, step, subagent } from "./nesting.js";
import { custom, event, messages, wait } from "./plain.js";
import { activity, patch, state } from "./state.js";
import { reasoning, text } from "./text.js";
import { tool, tools } from "./tool.js";
import type { Step } from "./types.js";
import { ui } from "./ui.js";

/** Every kind of step. `activity` comes before `patch`, because an activity may have a `patch` field. */
export const STEP_KINDS: readonly StepKind[] = [
  text,
  reasoning,
  step,
  tool,
  tools,
  interrupt,
  ask,
  branch,
  activity,
  state,
  patch,
  messages,
  subagent,
  custom,
  a2ui,
  ui,
  mcp,
  wait,
  error,
  http,
  event,
];

/** The fields that hold inner steps. */
export const STEP_LISTS = ["steps", "then", "else"] as const;

export function kindOf(candidate: object): StepKind | undefined {
  return STEP_KINDS.find((kind) => kind.name in candidate);
}

export interface Placed {
  step: Step;
  /** From the scenario's root: `["steps", 2, "then", 0]`. */
  path: (string | number)[];
  /** The steps around it, outermost first, then itself. */
  stepPath: Step[];
  /** Whether a step comes after it, in its own list or in one around it. */
  isFollowed: boolean;
}

/** Every step at any depth, in the order written. */
export function* allSteps(holder: object, around?: Placed): Generator<Placed> {
  const lists: Partial<Record<(typeof STEP_LISTS)[number], Step[]>> = holder;
  for (const field of STEP_LISTS) {
    for (const [index, inner] of (lists[field] ?? []).entries()) {
      const placed = {
        step: inner,
        path: [...(around?.path ?? []), field, index],
        stepPath: [...(around?.stepPath ?? []), inner],
        isFollowed: index + 1 < (lists[field]?.length ?? 0) || !!around?.isFollowed,
      };
      yield placed;
      yield* allSteps(inner, placed);
    }
  }
}
