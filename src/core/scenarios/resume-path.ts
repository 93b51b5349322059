import { isRecord, parseOrText } from "../data/json.js";
import type { Turn } from "../routes/turn.js";
import type { Step } from "../steps/types.js";
import { show } from "../text/messages.js";
import type { Script } from "./scenario.js";

/** Whether a value could be what a template gave. */
export function couldGive(template: unknown, value: unknown): boolean {
  if (typeof template === "string" && template.includes("{{")) return true;
  if (typeof template !== "object" || template === null || typeof value !== "object" || value === null)
    return template === value;
  const keys = Object.keys({ ...template, ...value });
  return keys.every((key) => couldGive(Reflect.get(template, key), Reflect.get(value, key)));
}

/** The arguments of the call that an id answers, if the request has it. */
function argumentsOf(id: string, { messages }: Turn): unknown {
  const calls: unknown[] = messages.flatMap((message) => ("toolCalls" in message && message.toolCalls) || []);
  const call = calls.filter(isRecord).findLast((one) => typeof one.id === "string" && id.endsWith(one.id));
  return isRecord(call?.function) ? parseOrText(String(call.function.arguments)) : undefined;
}

/** The steps that lead to the one that a turn answers. Undefined when it answers none of this script's. */
export function findResumePath(script: Script, turn: Turn, warn: (message: string) => void): Step[] | undefined {
  const [id] = turn.continuation?.ids ?? [];
  if (id === undefined) return undefined;
  const points = [...script.resumePoints];
  const [step, point] = points.find(([, { resumeId }]) => `_${id}`.endsWith(`_${resumeId}`)) ?? [];
  if (!step || !("tool" in step)) return point?.stepPath;

  // An id holds a place and a tool's name, so only the arguments can show that another call of it now stands there.
  const args = argumentsOf(id, turn);
  const fits = (other: Step): boolean =>
    "tool" in other && other.tool === step.tool && (other.args === "auto" || couldGive(other.args ?? {}, args));
  const moved = args === undefined || fits(step) ? undefined : points.find(([other]) => fits(other));
  if (moved)
    warn(
      `The scenario has changed since it called ${show(step.tool)}. It went on after the step with those arguments.`,
    );
  return (moved?.[1] ?? point)?.stepPath;
}
