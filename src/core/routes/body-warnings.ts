import { isRecord } from "../data/json.js";
import { show } from "../text/messages.js";
import { commandOf, type RunBody } from "./continuation.js";
import { hasKnownRole } from "./turn.js";

const REFUSE = "A real backend may refuse this body.";

function listMistake(field: string, list: unknown, key: string): string | undefined {
  if (list == null) return undefined;
  if (!Array.isArray(list)) return `${field} must be a list, but is ${show(list)}.`;
  const index = list.findIndex((item) => !isRecord(item) || typeof item[key] !== "string");
  return index < 0 ? undefined : `${field}[${index}] must be an object with a "${key}", but is ${show(list[index])}.`;
}

/** What the mock tolerates in the body of a run, but AG-UI does not. */
export function bodyWarnings(body: RunBody & Record<string, unknown>): string[] {
  const stranger = body.messages.find((message) => !hasKnownRole(message));
  const odd = body.resume?.find(({ status }) => status !== "resolved" && status !== "cancelled");
  const answered = new Set(body.resume?.map(({ interruptId }) => interruptId));
  const mistakes = [
    listMistake("tools", body.tools, "name"),
    listMistake("context", body.context, "description"),
    stranger && `A message has the role ${show(stranger.role)}, which AG-UI lacks, so it was left out.`,
    body.messages.some(({ role, toolCallId }) => role === "tool" && !toolCallId) && "A tool message has no toolCallId.",
    odd && `The status of a resume must be "resolved" or "cancelled", but is ${show(odd.status)}.`,
    answered.size < (body.resume?.length ?? 0) && "The resume answers an interrupt twice, and only the last counts.",
    !body.resume?.length &&
      commandOf(body) &&
      'The interrupt was answered in forwardedProps.command.resume, where AG-UI has "resume: [{interruptId, status, payload}]".',
  ];
  const warnings = mistakes.flatMap((mistake) => (mistake ? [`${mistake} ${REFUSE}`] : []));
  if (body.trigger === "submit-message" || body.trigger === "regenerate-message") {
    warnings.push(
      "This request is from Vercel's AI SDK, which cannot read AG-UI. In assistant-ui, replace useChatRuntime() with useAgUiRuntime({ agent: new HttpAgent({ url }) }).",
    );
  }
  return warnings;
}
