// An id that a later request may answer has the form <prefix>_<random part><subagents>[_<note>]_<resume id>.
// The client sends it back, so the mock can tell where a scenario goes on without having kept anything.
import { ID_LENGTH } from "../text/ids.js";

/** Begins the id of a tool call whose result the scenario gives itself. */
export const OWN_CALL = "tool";
/** Begins the id of a tool call that waits for approval. */
export const APPROVAL_CALL = `${OWN_CALL}_approval`;
export const INTERRUPT = "int";
/** Begins the id of an `ask` step's message. */
export const QUESTION = "ask";
/** Begins the id of an A2UI surface. */
export const SURFACE = "surface";
export const SUBAGENT = "sub";

/** `fresh` is a new id with a prefix, and `subagents` are the ids of those that the step is inside, outermost first. */
export function resumableId(fresh: string, subagents: string[], note: string | undefined, resumeId = ""): string {
  const owners = subagents.map((id) => id.slice(`${SUBAGENT}_`.length)).join("");
  return `${fresh}${owners}_${note ? `${note}_` : ""}${resumeId}`;
}

/** The end of an id, which says where the scenario goes on. */
export function resumeIdOf(id: string): string {
  return id.slice(id.lastIndexOf("_") + 1);
}

const OWNERS = new RegExp(`_[^_]{${ID_LENGTH}}((?:[^_]{${ID_LENGTH}})+)_`);

/** The id that the subagent at a depth had in the run that gave out `id`. */
export function subagentIn(id: string, depth: number): string | undefined {
  const own = OWNERS.exec(id)?.[1]?.slice(depth * ID_LENGTH, (depth + 1) * ID_LENGTH);
  return own ? `${SUBAGENT}_${own}` : undefined;
}

/** The id of the interrupt that asks for a call's approval. */
export const approvalOf = (toolCallId: string): string => `${INTERRUPT}_${toolCallId}`;

/** The call that an interrupt asks approval for, or undefined if the id is no interrupt's. */
export function callApprovedBy(id: string): string | undefined {
  return id.startsWith(`${INTERRUPT}_`) ? id.slice(`${INTERRUPT}_`.length) : undefined;
}

/** The note in the ids of a list of interrupts. They differ only in their places, as a client may answer in any order. */
export const FIRST_IN_LIST = "n0";
export const atPlace = (id: string, place: number): string => id.replace(/_n\d+_/, `_n${place}_`);

/** The note in the id of a question's message. */
export const noteOfAnswer = (name = ""): string => `${name}.`;

/** The `as` in the id of a question's message, which is empty if it has none. Undefined for any other id. */
export function answerNameIn(messageId: string): string | undefined {
  return new RegExp(`^${QUESTION}_[^_]+_(.*)[.]`).exec(messageId)?.[1];
}

/** Whether a message's id is not one that the mock made. */
export function isRenamed(id: string): boolean {
  return !/^msg_\w{12}$/.test(id) && answerNameIn(id) === undefined;
}
