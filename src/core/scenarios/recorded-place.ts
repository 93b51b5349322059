// One prompt may have been recorded in several dialogues, and on several paths. Each plays where it was recorded.
import { fitsKept } from "../credentials/hidden.js";
import { messageText } from "../protocol/message-text.js";
import type { Turn } from "../routes/turn.js";
import { fold } from "../text/keywords.js";
import type { ScenarioIndex } from "./scenario-index.js";
import { readTriggers } from "./triggers.js";

/** Where a turn was asked. A recording may have any of these. */
export interface Place {
  /** Which user message of its thread it was, from 1. */
  turn?: number;
  /** The thread's first prompt, and the last few before this one. */
  after?: string[];
  path?: string;
  agent?: string;
}

const LAST_PROMPTS = 4;
const LONGEST_PROMPT = 500;

type Asked = Pick<Turn, "messages" | "number" | "params"> & { request: { path: string } };

export function placeOf(
  { messages, number, params, request }: Asked,
  scenarios: Pick<ScenarioIndex, "entries">,
): Place {
  const earlier = messages.filter(({ role }) => role === "user").slice(0, -1);
  const prompts = earlier
    .filter((_, index) => index === 0 || index >= earlier.length - LAST_PROMPTS)
    .map((message) => readTriggers(messageText(message), scenarios).prompt)
    // A long one is left out and not cut, because a cut could leave half of a credential.
    .map((prompt) => (prompt.length > LONGEST_PROMPT ? "" : prompt));
  return { turn: number, after: prompts.length > 0 ? prompts : undefined, path: request.path, agent: params.agentId };
}

/** Higher is nearer. The dialogue outweighs the agent, that the path, and that the turn's number. */
export function nearness(recorded: Place, asked: Place): number {
  const { after = [] } = recorded;
  const same = after.filter((prompt, index) => {
    const other = asked.after?.at(index - after.length);
    return other !== undefined && fitsKept(fold(prompt), fold(other));
  });
  const isSame = (field: keyof Place): number =>
    Number(recorded[field] !== undefined && recorded[field] === asked[field]);
  return 8 * same.length + 4 * isSame("agent") + 2 * isSame("path") + isSame("turn");
}
