import { isRecord, parseOrText } from "../data/json.js";
import type { Turn } from "../routes/turn.js";
import type { RecordedRequest } from "./format.js";

export type Replies = NonNullable<RecordedRequest["replies"]>;

function forwardedProps({ body }: Turn): Record<string, unknown> {
  return isRecord(body.forwardedProps) ? body.forwardedProps : {};
}

/** Whether a request brings a new user message. Others still carry the last one, and must not be saved as its answer. */
export function isQuestion(turn: Turn): boolean {
  const { a2uiAction, command } = forwardedProps(turn);
  const { resume } = turn.body;
  if (a2uiAction || (isRecord(command) && "resume" in command)) return false;
  if (Array.isArray(resume) && resume.length > 0) return false;
  return !turn.continuation || turn.messages.at(-1)?.role === "user";
}

/** Whether a request answers one of these tool calls or interrupts. A click answers none, whatever its history holds. */
export function answersAny(turn: Turn, awaited: string[]): boolean {
  if (isQuestion(turn) || forwardedProps(turn).a2uiAction) return false;
  const ids = turn.continuation?.ids ?? [];
  // A resume in `forwardedProps.command` may name no id, and then answers whatever waits.
  return ids.length === 0 ? awaited.length > 0 : ids.some((id) => awaited.includes(id));
}

/** What a request says to these tool calls and interrupts, in their order. */
export function repliesTo({ body, messages, continuation }: Omit<Turn, "request">, awaited: string[]): Replies {
  const resume = Array.isArray(body.resume) ? body.resume.filter(isRecord) : [];
  const replies = awaited.flatMap((id): Replies => {
    const entry = resume.findLast(({ interruptId }) => interruptId === id);
    if (entry) return [{ status: String(entry.status ?? "resolved"), payload: entry.payload }];
    const result = messages.findLast((message) => message.role === "tool" && message.toolCallId === id);
    if (!result) return [];
    return [{ payload: typeof result.content === "string" ? parseOrText(result.content) : result.content }];
  });
  // The route knows further ways to reply.
  return replies.length > 0 ? replies : [{ status: continuation?.status, payload: continuation?.reply }];
}

/** Each value that is no list or object, by its path. */
function leavesOf(value: unknown, path = "", leaves = new Map<string, unknown>()): Map<string, unknown> {
  if (typeof value !== "object" || value === null) return value == null ? leaves : leaves.set(path, value);
  for (const [key, field] of Object.entries(value)) leavesOf(field, `${path}/${key}`, leaves);
  return leaves;
}

/** 0 for equal replies. A status outweighs any yes or no, and that outweighs any other field, such as a comment. */
export function distanceBetween(a: Replies, b: Replies): number {
  const [ours, theirs] = [leavesOf(a), leavesOf(b)];
  let distance = 0;
  for (const path of new Set([...ours.keys(), ...theirs.keys()])) {
    const values = [ours.get(path), theirs.get(path)];
    if (values[0] === values[1]) continue;
    distance += /^\/\d+\/status$/.test(path) ? 1e6 : values.includes(true) ? 1e3 : 1;
  }
  return distance;
}
